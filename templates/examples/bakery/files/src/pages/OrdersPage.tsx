import { Clock } from "lucide-react";
import { Link } from "react-router";
import { Badge, buttonClass, EmptyState, PageHeader } from "@/components/ui";
import { pickupLabel, useNow } from "@/data/hours";
import { money } from "@/data/menu";
import { totalOf, useOrders } from "@/data/store";

export default function OrdersPage() {
  const [orders] = useOrders();
  const now = useNow();
  return (
    <div className="mx-auto max-w-2xl">
      <PageHeader title="My orders" description="Demo orders placed in this browser." />
      {orders.length === 0 && (
        <EmptyState icon={Clock} title="No orders yet" description="Your pickup times and receipts will be kept here.">
          <Link to="/menu" className={buttonClass({})}>
            Browse the menu
          </Link>
        </EmptyState>
      )}
      <ul className="space-y-3">
        {orders.map((order) => {
          const status = order.cancelled ? "Cancelled" : new Date(order.pickup) > now ? "Upcoming" : "Past";
          return (
            <li key={order.id}>
              <Link
                to={`/orders/${order.id}`}
                className="flex items-center justify-between gap-4 rounded-2xl border bg-card p-4 hover:border-primary"
              >
                <div>
                  <p className="font-semibold">{pickupLabel(order.pickup)}</p>
                  <p className="text-sm text-muted-foreground">
                    {order.id} · {money(totalOf(order.lines))}
                  </p>
                </div>
                <Badge variant={status === "Upcoming" ? "success" : "outline"}>{status}</Badge>
              </Link>
            </li>
          );
        })}
      </ul>
    </div>
  );
}

import { useState } from "react";
import { Link, useParams } from "react-router";
import { Alert, Button, buttonClass, Card, ConfirmDialog, PageHeader, toast } from "@/components/ui";
import { ADDRESS, pickupLabel, useNow } from "@/data/hours";
import { money } from "@/data/menu";
import { totalOf, useOrders } from "@/data/store";
import NotFoundPage from "./NotFoundPage";

export default function OrderPage() {
  const { id } = useParams();
  const now = useNow();
  const [orders, setOrders] = useOrders();
  const [confirming, setConfirming] = useState(false);
  const order = orders.find((o) => o.id === id);
  if (!order) return <NotFoundPage />;

  function cancel() {
    setOrders((current) => current.map((o) => (o.id === id ? { ...o, cancelled: true } : o)));
    toast.success("Order cancelled");
  }

  return (
    <div className="mx-auto max-w-xl">
      <PageHeader
        title={order.cancelled ? "Order cancelled" : "Thank you for your order"}
        description={`Order ${order.id} · Demo order, saved in this browser only.`}
      />
      {!order.cancelled && (
        <Alert variant="success" title={`Pickup on ${pickupLabel(order.pickup)}`} className="mb-4">
          Give your name and pay at the counter, {ADDRESS}.
        </Alert>
      )}
      <Card className="p-6">
        <ul className="space-y-3">
          {order.lines.map((line) => (
            <li key={line.id} className="flex justify-between gap-4">
              <span>
                {line.quantity} × {line.name}
              </span>
              <span className="tabular-nums">{money(line.price * line.quantity)}</span>
            </li>
          ))}
        </ul>
        <p className="mt-4 flex justify-between border-t pt-4 text-lg font-semibold">
          <span>Total</span>
          <span className="tabular-nums">{money(totalOf(order.lines))}</span>
        </p>
        <div className="mt-4 space-y-1 break-words text-sm text-muted-foreground">
          <p>
            For {order.name}, {order.phone}
          </p>
          {order.notes && <p>Notes: {order.notes}</p>}
        </div>
      </Card>
      <div className="mt-6 flex flex-wrap gap-2">
        <Link to="/menu" className={buttonClass({})}>
          Back to the menu
        </Link>
        {!order.cancelled && new Date(order.pickup) > now && (
          <Button variant="outline" onClick={() => setConfirming(true)}>
            Cancel order
          </Button>
        )}
      </div>
      <ConfirmDialog
        open={confirming}
        onOpenChange={setConfirming}
        title={`Cancel order ${order.id}?`}
        description="This cannot be undone."
        confirmLabel="Yes, cancel it"
        cancelLabel="Keep order"
        destructive
        onConfirm={cancel}
      />
    </div>
  );
}

import { ShoppingBasket, Trash2 } from "lucide-react";
import { Link } from "react-router";
import { PickupForm } from "@/components/PickupForm";
import { ProductArt } from "@/components/ProductArt";
import { QuantityControl } from "@/components/QuantityControl";
import { Button, buttonClass, Card, EmptyState, PageHeader, toast } from "@/components/ui";
import { ADDRESS } from "@/data/hours";
import { money } from "@/data/menu";
import { type OrderLine, useBasket } from "@/data/store";

export default function BasketPage() {
  const { lines, total, setQuantity } = useBasket();

  function remove({ id, name, quantity }: OrderLine) {
    setQuantity(id, 0);
    toast(`${name} removed`, { action: { label: "Undo", onClick: () => setQuantity(id, quantity) } });
  }

  return (
    <>
      <PageHeader title="Your basket" description={`For pickup at ${ADDRESS}.`} />
      {lines.length === 0 ? (
        <EmptyState
          icon={ShoppingBasket}
          title="Not a crumb in here yet"
          description="Add something from the menu, then choose your pickup time."
        >
          <Link to="/menu" className={buttonClass({})}>
            Browse the menu
          </Link>
        </EmptyState>
      ) : (
        <div className="grid grid-cols-1 items-start gap-8 lg:grid-cols-5">
          <div className="lg:col-span-3">
            <ul className="divide-y border-y">
              {lines.map((line) => (
                <li key={line.id} className="flex items-center gap-4 py-4">
                  <ProductArt shape={line.shape} tint={line.tint} className="w-16 shrink-0 sm:w-24" />
                  <div className="min-w-0 flex-1">
                    <p className="font-heading text-lg font-semibold leading-snug">{line.name}</p>
                    <p className="mb-2 text-sm text-muted-foreground">{money(line.price)} each</p>
                    <QuantityControl product={line} />
                  </div>
                  <div className="flex flex-col items-end gap-3">
                    <span className="font-semibold tabular-nums">{money(line.price * line.quantity)}</span>
                    <Button
                      variant="ghost"
                      size="icon-sm"
                      aria-label={`Remove ${line.name}`}
                      onClick={() => remove(line)}
                    >
                      <Trash2 />
                    </Button>
                  </div>
                </li>
              ))}
            </ul>
            <p className="flex justify-between py-4 text-xl font-semibold">
              <span>Total</span>
              <span className="tabular-nums">{money(total)}</span>
            </p>
            <Link to="/menu" className="font-medium text-primary underline underline-offset-4">
              Add something else
            </Link>
          </div>
          <Card className="p-5 sm:p-6 lg:col-span-2">
            <h2 className="mb-4 text-2xl font-semibold">Choose your pickup</h2>
            <PickupForm />
          </Card>
        </div>
      )}
    </>
  );
}

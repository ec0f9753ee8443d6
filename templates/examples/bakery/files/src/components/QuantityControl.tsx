import { Minus, Plus } from "lucide-react";
import { Button, toast } from "@/components/ui";
import type { Product } from "@/data/menu";
import { MAX_QUANTITY, useBasket } from "@/data/store";

export function QuantityControl({ product }: { product: Product }) {
  const { quantityOf, setQuantity } = useBasket();
  const { id, name } = product;
  const quantity = quantityOf(id);

  function decrease() {
    setQuantity(id, quantity - 1);
    if (quantity === 1) toast(`${name} removed`, { action: { label: "Undo", onClick: () => setQuantity(id, 1) } });
  }

  if (quantity === 0) {
    return (
      <Button variant="outline" size="sm" onClick={() => setQuantity(id, 1)}>
        <Plus /> Add to basket<span className="sr-only">: {name}</span>
      </Button>
    );
  }
  return (
    <div className="flex items-center gap-1">
      <Button variant="secondary" size="icon-sm" aria-label={`One fewer ${name}`} onClick={decrease}>
        <Minus />
      </Button>
      <span className="w-8 text-center font-semibold tabular-nums" aria-live="polite">
        {quantity}
      </span>
      <Button
        variant="secondary"
        size="icon-sm"
        aria-label={`One more ${name}`}
        disabled={quantity >= MAX_QUANTITY}
        onClick={() => setQuantity(id, quantity + 1)}
      >
        <Plus />
      </Button>
    </div>
  );
}

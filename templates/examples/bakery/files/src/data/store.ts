import { usePersistentState } from "@/lib";
import { products } from "./menu";

export const MAX_QUANTITY = 24;

export interface OrderLine {
  id: string;
  name: string;
  price: number;
  quantity: number;
}

export interface Order {
  id: string;
  name: string;
  phone: string;
  notes: string;
  pickup: string;
  lines: OrderLine[];
  cancelled?: boolean;
}

export const totalOf = (lines: OrderLine[]) => lines.reduce((sum, l) => sum + l.price * l.quantity, 0);
export const useOrders = () => usePersistentState<Order[]>("orders", []);

export function useBasket() {
  const [quantities, setQuantities] = usePersistentState<Record<string, number>>("basket", {});
  const quantityOf = (id: string) => quantities[id] ?? 0;
  const lines = products.map((p) => ({ ...p, quantity: quantityOf(p.id) })).filter((l) => l.quantity > 0);
  return {
    lines,
    quantityOf,
    count: lines.reduce((sum, l) => sum + l.quantity, 0),
    total: totalOf(lines),
    setQuantity: (id: string, quantity: number) =>
      setQuantities((current) => ({ ...current, [id]: Math.max(0, Math.min(MAX_QUANTITY, quantity)) })),
    clear: () => setQuantities({}),
  };
}

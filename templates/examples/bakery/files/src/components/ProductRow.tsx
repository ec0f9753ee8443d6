import { Badge } from "@/components/ui";
import { DIETS, money, type Product, suits } from "@/data/menu";
import { ProductArt } from "./ProductArt";
import { QuantityControl } from "./QuantityControl";

export function ProductRow({ product }: { product: Product }) {
  const vegan = suits(product, "Vegan");
  const diets = DIETS.filter((diet) => suits(product, diet) && !(vegan && diet === "Vegetarian"));
  return (
    <article className="flex gap-4 rounded-2xl border bg-card p-4">
      <div className="grid w-20 shrink-0 place-items-center rounded-xl bg-highlight/20 p-1 sm:w-32 sm:p-3">
        <ProductArt shape={product.shape} tint={product.tint} className="w-full" />
      </div>
      <div className="flex min-w-0 flex-1 flex-col gap-2">
        <h3 className="text-lg font-semibold leading-snug">{product.name}</h3>
        <p className="text-sm text-muted-foreground">{product.description}</p>
        <div className="flex flex-wrap gap-1">
          {diets.map((diet) => (
            <Badge key={diet} variant="secondary">
              {diet}
            </Badge>
          ))}
        </div>
        {product.allergens.length > 0 && (
          <p className="text-xs text-muted-foreground">Contains {product.allergens.join(", ")}</p>
        )}
        <div className="mt-auto flex flex-wrap items-center justify-between gap-2 pt-1">
          <span className="font-semibold tabular-nums">{money(product.price)}</span>
          <QuantityControl product={product} />
        </div>
      </div>
    </article>
  );
}

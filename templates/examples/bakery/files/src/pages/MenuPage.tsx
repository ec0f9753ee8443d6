import { Check, Wheat } from "lucide-react";
import { Link, useSearchParams } from "react-router";
import { ProductRow } from "@/components/ProductRow";
import { Button, buttonClass, EmptyState, PageHeader, Tabs, TabsList, TabsTrigger } from "@/components/ui";
import { CATEGORIES, DIETS, type Diet, money, products, suits } from "@/data/menu";
import { useBasket } from "@/data/store";

export default function MenuPage() {
  const [params, setParams] = useSearchParams();
  const { count, total } = useBasket();
  const diets = DIETS.filter((diet) => params.getAll("diet").includes(diet));
  const category: string = CATEGORIES.find((c) => c === params.get("category")) ?? "All";
  const shown = products.filter(
    (p) => (category === "All" || p.category === category) && diets.every((d) => suits(p, d)),
  );

  const filter = (diet: Diet[], next: string) =>
    setParams({ diet, category: next === "All" ? [] : [next] }, { replace: true });

  return (
    <>
      <PageHeader
        title="Menu"
        description="Baked each morning. Our kitchen handles gluten, milk, egg and nuts, so traces are possible in anything."
      />
      <div className="space-y-4">
        <Tabs value={category} onValueChange={(next) => filter(diets, next)}>
          <TabsList>
            {["All", ...CATEGORIES].map((c) => (
              <TabsTrigger key={c} value={c}>
                {c}
              </TabsTrigger>
            ))}
          </TabsList>
        </Tabs>
        <fieldset>
          <legend className="mb-2 text-sm font-medium">Dietary filters</legend>
          <div className="flex flex-wrap gap-2">
            {DIETS.map((diet) => {
              const on = diets.includes(diet);
              return (
                <Button
                  key={diet}
                  size="sm"
                  variant={on ? "default" : "outline"}
                  aria-pressed={on}
                  className="rounded-full"
                  onClick={() => filter(on ? diets.filter((d) => d !== diet) : [...diets, diet], category)}
                >
                  {on && <Check />} {diet}
                </Button>
              );
            })}
            {(diets.length > 0 || category !== "All") && (
              <Button size="sm" variant="ghost" onClick={() => filter([], "All")}>
                Clear filters
              </Button>
            )}
          </div>
        </fieldset>
        <p role="status" className="text-sm text-muted-foreground">
          Showing {shown.length} of {products.length} items
        </p>
      </div>

      {shown.length === 0 && (
        <EmptyState
          icon={Wheat}
          title="Nothing matches those filters"
          description="Try another part of the menu, or remove a filter."
        >
          <Button variant="outline" onClick={() => filter(diets, "All")}>
            Look in all categories
          </Button>
        </EmptyState>
      )}
      {CATEGORIES.filter((c) => shown.some((p) => p.category === c)).map((c) => (
        <section key={c} className="mt-8">
          <h2 className="mb-4 text-2xl font-semibold">{c}</h2>
          <div className="grid gap-4 md:grid-cols-2">
            {shown
              .filter((p) => p.category === c)
              .map((p) => (
                <ProductRow key={p.id} product={p} />
              ))}
          </div>
        </section>
      ))}

      {count > 0 && (
        <div className="pointer-events-none sticky bottom-4 mt-8 flex justify-center">
          <Link to="/basket" className={buttonClass({ size: "lg", className: "pointer-events-auto shadow-lg" })}>
            View basket ({count}) · {money(total)}
          </Link>
        </div>
      )}
    </>
  );
}

import { ArrowRight, Clock, MapPin } from "lucide-react";
import { Link } from "react-router";
import { ProductArt } from "@/components/ProductArt";
import { ProductRow } from "@/components/ProductRow";
import { buttonClass } from "@/components/ui";
import { ADDRESS, HOURS, hourLabel, openStatus, useNow } from "@/data/hours";
import { DIETS, products } from "@/data/menu";

export default function HomePage() {
  const now = useNow();
  return (
    <div className="space-y-16 pb-8">
      <section className="grid items-center gap-10 pt-4 md:grid-cols-2">
        <div className="animate-enter">
          <p className="flex items-center gap-2 text-sm font-medium text-primary">
            <Clock className="size-4" /> {openStatus(now)}
          </p>
          <h1 className="mt-4 text-4xl font-semibold leading-tight sm:text-5xl lg:text-6xl">
            The bread is warm and the kettle is on.
          </h1>
          <p className="mt-5 max-w-md text-lg text-muted-foreground">
            Crumb &amp; Kettle is your neighbourhood bakery. Fill a basket, choose a time, and we’ll have it wrapped and
            waiting.
          </p>
          <Link to="/menu" className={buttonClass({ size: "lg", className: "mt-8" })}>
            Order for pickup <ArrowRight className="size-4" />
          </Link>
        </div>
        <div
          className="mx-auto w-full max-w-md rounded-t-full border-8 border-primary bg-highlight/25 px-4 pt-12"
          aria-hidden="true"
        >
          <ProductArt shape="loaf" tint="crust" className="mx-auto w-3/5" />
          <div className="h-2 rounded-full bg-primary" />
          <div className="grid grid-cols-2 pt-2">
            <ProductArt shape="croissant" tint="crust" className="w-full" />
            <ProductArt shape="cup" tint="leaf" className="w-full" />
          </div>
        </div>
      </section>

      <section>
        <div className="mb-6 flex flex-wrap items-baseline justify-between gap-2">
          <h2 className="text-3xl font-semibold">Neighbourhood favourites</h2>
          <Link to="/menu" className="font-medium text-primary underline underline-offset-4">
            See the full menu
          </Link>
        </div>
        <div className="grid gap-4 md:grid-cols-2">
          {products
            .filter((p) => p.favourite)
            .map((p) => (
              <ProductRow key={p.id} product={p} />
            ))}
        </div>
      </section>

      <section className="surface-primary rounded-3xl px-6 py-12 text-center">
        <h2 className="text-3xl font-semibold">Something for everyone at the table</h2>
        <p className="mt-3 text-muted-foreground">Tell us how you eat and we’ll show you what’s on the counter.</p>
        <div className="mt-6 flex flex-wrap justify-center gap-2">
          {DIETS.map((diet) => (
            <Link key={diet} to={`/menu?diet=${diet}`} className={buttonClass({ variant: "outline" })}>
              {diet}
            </Link>
          ))}
        </div>
      </section>

      <section className="grid gap-10 md:grid-cols-2">
        <div>
          <h2 className="text-3xl font-semibold">Small bakery, slow dough</h2>
          <p className="mt-4 max-w-lg leading-relaxed text-muted-foreground">
            We started with one oven, a jar of starter and a kettle that never got cold. We still shape every loaf by
            hand before the street wakes up, and there’s still a seat by the window if you have time for a cup.
          </p>
        </div>
        <div>
          <h2 className="text-3xl font-semibold">Come and see us</h2>
          <p className="mt-4 flex items-center gap-2">
            <MapPin className="size-4 text-primary" /> {ADDRESS}
          </p>
          <dl className="mt-3 divide-y">
            {HOURS.map((h) => (
              <div key={h.label} className="flex justify-between gap-4 py-3">
                <dt className="text-muted-foreground">{h.label}</dt>
                <dd className="font-medium tabular-nums">
                  {hourLabel(h.open)} – {hourLabel(h.close)}
                </dd>
              </div>
            ))}
          </dl>
        </div>
      </section>
    </div>
  );
}

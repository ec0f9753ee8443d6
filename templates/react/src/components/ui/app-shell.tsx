import { MenuIcon } from "lucide-react";
import { type ReactNode, useEffect, useState } from "react";
import { Link, matchPath, useLocation } from "react-router";
import { cn } from "@/lib";
import { Button } from "./button";
import { Dialog } from "./dialog";
import { Icon, type IconSource } from "./icon";

/** `to` is a route ("/orders") or a section of a page ("/#pricing"). */
export type NavItem = { label: string; to: string; icon?: IconSource; badge?: string | number };

type AppShellProps = {
  brand: ReactNode;
  logo?: IconSource;
  nav?: readonly NavItem[];
  layout?: "sidebar" | "top";
  /** "primary" paints the sidebar or top bar in the primary colour. */
  tone?: "default" | "primary";
  /** At the end of the top bar, or the foot of the sidebar. */
  actions?: ReactNode;
  footer?: ReactNode;
  /** Lets the page run from edge to edge, as a landing page's sections do. */
  fullBleed?: boolean;
  children?: ReactNode;
};

const column = "mx-auto w-full max-w-7xl px-4 sm:px-6 lg:px-8";

export function AppShell({
  brand,
  logo,
  nav = [],
  layout = "sidebar",
  tone,
  actions,
  footer,
  fullBleed,
  children,
}: AppShellProps) {
  const [menuOpen, setMenuOpen] = useState(false);
  const sidebar = layout === "sidebar";
  const surface = tone === "primary" ? "surface-primary" : "bg-card";
  useScrollOnNavigation();

  const home = (
    <Link
      to="/"
      className="flex min-w-0 items-center gap-2.5 rounded-md font-heading text-[1.0625rem] font-semibold tracking-tight"
    >
      <Icon icon={logo} className="box-content size-4.5 rounded-lg bg-primary p-1.75 text-primary-foreground" />
      <span className="truncate">{brand}</span>
    </Link>
  );

  return (
    <div className="flex min-h-dvh">
      <a
        href="#main"
        className="fixed top-2 left-2 z-50 rounded-md bg-card px-3 py-2 text-sm shadow-lg not-focus:sr-only"
      >
        Skip to content
      </a>
      {sidebar && (
        <aside className={cn("w-60 shrink-0 border-r max-lg:hidden print:hidden", surface)}>
          <div className="sticky top-0 flex h-dvh flex-col">
            <div className="flex h-18 shrink-0 items-center px-5">{home}</div>
            <Nav items={nav} className="grow flex-col overflow-y-auto px-3 py-1" />
            {actions && <div className="flex flex-wrap items-center gap-2 border-t p-4">{actions}</div>}
          </div>
        </aside>
      )}
      <div className="flex min-w-0 flex-1 flex-col">
        <header className={cn("sticky top-0 z-30 border-b print:hidden", surface, sidebar && "lg:hidden")}>
          <div className={cn(column, "flex h-16 items-center gap-2 min-[54rem]:gap-6 lg:gap-8")}>
            {nav.length > 0 && (
              <Button
                variant="ghost"
                size="icon"
                aria-label="Open menu"
                className={cn("-ml-2", sidebar ? "lg:hidden" : "min-[54rem]:hidden")}
                onClick={() => setMenuOpen(true)}
              >
                <MenuIcon className="size-5" />
              </Button>
            )}
            {home}
            {!sidebar && nav.length > 0 && (
              <Nav items={nav} className="flex-1 overflow-x-auto p-1 max-[54rem]:hidden" />
            )}
            <div className="ml-auto flex shrink-0 items-center gap-2">{actions}</div>
          </div>
        </header>
        <main id="main" className={cn("flex-1", !fullBleed && [column, "py-6 lg:py-8"])}>
          {children}
        </main>
        {footer && (
          <footer className="border-t py-8 text-sm text-muted-foreground">
            <div className={column}>{footer}</div>
          </footer>
        )}
      </div>
      <Dialog open={menuOpen} onOpenChange={setMenuOpen} title={brand} side="left">
        <Nav items={nav} className="-mx-2 flex-col *:h-11" onNavigate={() => setMenuOpen(false)} />
      </Dialog>
    </div>
  );
}

/** The router leaves the scroll position alone: go to the linked section, or to the top of a new page. */
function useScrollOnNavigation() {
  const { pathname, hash, key } = useLocation();
  // A change of query string stays put, while a second click on a section link scrolls again.
  const visit = hash ? key : pathname;
  useEffect(() => {
    if (!visit) return;
    if (hash) document.getElementById(hash.slice(1))?.scrollIntoView({ behavior: "smooth" });
    else window.scrollTo(0, 0);
  }, [visit, hash]);
}

function Nav({
  items,
  className,
  onNavigate,
}: {
  items: readonly NavItem[];
  className: string;
  onNavigate?: () => void;
}) {
  const { pathname, hash } = useLocation();
  const matches = ({ to }: NavItem) =>
    to.includes("#") ? to === hash || to === pathname + hash : matchPath({ path: to, end: to === "/" }, pathname);
  // Of "/orders" and "/orders/new", only the closer match is current.
  const current = items.filter(matches).sort((a, b) => b.to.length - a.to.length)[0];
  return (
    <nav aria-label="Main" className={cn("flex gap-1", className)}>
      {items.map((item) => (
        <Link
          key={item.to}
          to={item.to}
          aria-current={item === current ? "page" : undefined}
          onClick={onNavigate}
          className={cn(
            "flex min-h-9 shrink-0 items-center gap-2.5 rounded-md px-3 py-1 text-sm font-medium outline-offset-0 transition-colors",
            item === current
              ? "bg-accent text-accent-foreground"
              : "text-muted-foreground hover:bg-foreground/5 hover:text-foreground",
          )}
        >
          <Icon icon={item.icon} />
          <span className="min-w-0 wrap-break-word">{item.label}</span>
          {item.badge ? (
            <span className="ml-auto rounded-full px-1.5 text-xs/5 tabular-nums inset-ring inset-ring-input">
              {item.badge}
            </span>
          ) : null}
        </Link>
      ))}
    </nav>
  );
}

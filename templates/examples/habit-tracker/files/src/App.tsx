import { Flame, Leaf, ListChecks, Sun } from "lucide-react";
import { useEffect } from "react";
import { Link, NavLink, Route, Routes, useLocation } from "react-router";
import { buttonClass, EmptyState } from "@/components/ui";
import { cn } from "@/lib";
import Habits from "@/pages/Habits";
import Streaks from "@/pages/Streaks";
import Today from "@/pages/Today";

const NAV = [
  { label: "Today", to: "/", icon: Sun },
  { label: "Streaks", to: "/streaks", icon: Flame },
  { label: "Habits", to: "/habits", icon: ListChecks },
];

export default function App() {
  const { pathname } = useLocation();
  useEffect(() => {
    window.scrollTo(0, 0);
  }, [pathname]);

  return (
    <div className="mx-auto max-w-5xl px-4 pb-28 sm:px-6">
      <header className="flex items-center justify-between py-5 sm:py-8">
        <Link to="/" className="flex items-center gap-2 font-heading text-lg">
          <Leaf className="size-5 text-primary" /> Steady
        </Link>
        <nav
          aria-label="Main"
          className="fixed inset-x-0 bottom-0 z-20 flex gap-1 border-t bg-background p-2 sm:static sm:border-0 sm:p-0"
        >
          {NAV.map(({ label, to, icon: Icon }) => (
            <NavLink
              key={to}
              to={to}
              end
              className={({ isActive }) =>
                cn(
                  "flex flex-1 flex-col items-center gap-1 rounded-xl px-4 py-2 text-xs transition-colors sm:flex-row sm:gap-2 sm:text-sm",
                  isActive ? "bg-primary/10 text-primary" : "text-muted-foreground hover:text-foreground",
                )
              }
            >
              <Icon className="size-5 shrink-0 sm:size-4" /> {label}
            </NavLink>
          ))}
        </nav>
      </header>
      <main>
        <Routes>
          <Route path="/" element={<Today />} />
          <Route path="/streaks" element={<Streaks />} />
          <Route path="/habits" element={<Habits />} />
          <Route
            path="*"
            element={
              <EmptyState title="Page not found">
                <Link to="/" className={buttonClass({})}>
                  Back to today
                </Link>
              </EmptyState>
            }
          />
        </Routes>
      </main>
    </div>
  );
}

import { Kanban, Users } from "lucide-react";
import { Link, Route, Routes } from "react-router";
import { AppShell, buttonClass, EmptyState } from "@/components/ui";
import { BoardPage } from "@/pages/BoardPage";
import { TeamPage } from "@/pages/TeamPage";

const nav = [
  { label: "Board", to: "/", icon: Kanban },
  { label: "Team and labels", to: "/team", icon: Users },
];

export default function App() {
  return (
    <AppShell
      brand="Lanes"
      logo={Kanban}
      layout="top"
      nav={nav}
      footer="Starts with sample cards and teammates. Changes are saved in this browser only."
    >
      <Routes>
        <Route path="/" element={<BoardPage />} />
        <Route path="/team" element={<TeamPage />} />
        <Route
          path="*"
          element={
            <EmptyState title="Page not found" description="There is nothing at this address.">
              <Link to="/" className={buttonClass({ variant: "outline" })}>
                Back to the board
              </Link>
            </EmptyState>
          }
        />
      </Routes>
    </AppShell>
  );
}

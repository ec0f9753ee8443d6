import { Link } from "@tanstack/react-router";
import { Settings } from "lucide-react";
import type { ReactNode } from "react";
import { buttonClass } from "../ui/button.tsx";

export function SettingsLink(): ReactNode {
  return (
    <Link to="/settings" className={`${buttonClass({ variant: "quiet" })} max-sm:px-2`}>
      <Settings className="size-3.5" />
      <span className="max-sm:sr-only">Settings</span>
    </Link>
  );
}

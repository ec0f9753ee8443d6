import { ChevronRight } from "lucide-react";
import { type ReactNode, useState } from "react";

interface DisclosureProps {
  summary: ReactNode;
  startsOpen?: boolean;
  /** For the button. */
  className?: string;
  /** Mounted only while open, so it loads nothing until then. */
  children: ReactNode;
}

export function Disclosure({ summary, startsOpen = false, className = "", children }: DisclosureProps): ReactNode {
  const [open, setOpen] = useState(startsOpen);
  return (
    <div>
      <button
        type="button"
        aria-expanded={open}
        onClick={(): void => setOpen(!open)}
        className={`flex min-h-6.5 max-w-full items-center gap-2 rounded text-left text-muted text-sm transition-colors hover:text-ink ${className}`}
      >
        {summary}
        <ChevronRight className={`-ml-1 size-3.5 shrink-0 transition-transform ${open ? "rotate-90" : ""}`} />
      </button>
      {open && children}
    </div>
  );
}

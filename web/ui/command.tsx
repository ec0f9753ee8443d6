import type { ReactNode } from "react";

/** Text for a terminal or a file. One click selects all of it. */
export function Command({ children }: { children: string }): ReactNode {
  return (
    <pre className="wrap-anywhere select-all whitespace-pre-wrap rounded-lg bg-fill px-2.5 py-1.5 text-ink text-xs">
      {children}
    </pre>
  );
}

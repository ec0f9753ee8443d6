import type { ReactNode } from "react";

/** What a program printed, which may be long. */
export function Output({ className = "", children }: { className?: string; children: string }): ReactNode {
  return (
    <pre
      // biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls, so the keyboard has to reach it.
      tabIndex={0}
      className={`wrap-anywhere my-1 max-h-64 overflow-y-auto whitespace-pre-wrap rounded-lg border bg-panel p-2.5 text-xs ${className}`}
    >
      {children}
    </pre>
  );
}

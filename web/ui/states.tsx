import { CircleAlert, CircleCheck, Info, LoaderCircle, type LucideIcon, RotateCw, TriangleAlert } from "lucide-react";
import type { ReactNode } from "react";
import { Button } from "./button.tsx";

export function Spinner({ className = "size-3.5" }: { className?: string }): ReactNode {
  return <LoaderCircle className={`shrink-0 animate-spin text-accent ${className}`} />;
}

/** Grey shapes where content is about to be. Each of `shapes` is the classes that size one. */
export function Skeleton({ shapes, className }: { shapes: string[]; className: string }): ReactNode {
  return (
    <div role="status" aria-label="Loading" className={className}>
      {shapes.map((shape, index) => (
        <div key={index} className={`animate-pulse rounded-lg bg-fill ${shape}`} />
      ))}
    </div>
  );
}

interface PlaceholderProps {
  /** Without one, a spinner. */
  icon?: LucideIcon;
  title: string;
  children?: ReactNode;
  action?: ReactNode;
}

/** Fills a pane that has nothing else to show, and says why. */
export function Placeholder({ icon: Icon, title, children, action }: PlaceholderProps): ReactNode {
  return (
    <div role="status" className="flex size-full animate-appear flex-col overflow-y-auto p-6">
      <div className="m-auto flex max-w-sm flex-col items-center text-center">
        <div className="mb-4 grid size-10 place-items-center rounded-xl border bg-panel shadow-card">
          {Icon ? <Icon className="size-4.5 text-muted" /> : <Spinner className="size-4.5" />}
        </div>
        <h2 className="font-medium">{title}</h2>
        {children && (
          <p className="wrap-anywhere mt-1 whitespace-pre-line text-pretty text-muted text-sm">{children}</p>
        )}
        {action && <div className="mt-4">{action}</div>}
      </div>
    </div>
  );
}

interface FailedQuery {
  error: Error | null;
  refetch: () => unknown;
}

export function LoadFailure({ title, query }: { title: string; query: FailedQuery }): ReactNode {
  const retry = (
    <Button icon={RotateCw} onClick={(): void => void query.refetch()}>
      Try again
    </Button>
  );
  return (
    <Placeholder icon={CircleAlert} title={title} action={retry}>
      {query.error?.message}
    </Placeholder>
  );
}

const TONES = {
  error: { Icon: CircleAlert, box: "border-bad/25 bg-bad/5", icon: "text-bad" },
  warning: { Icon: TriangleAlert, box: "border-warn/25 bg-warn-fill", icon: "text-warn" },
  good: { Icon: CircleCheck, box: "border-good/25 bg-good/5", icon: "text-good" },
  note: { Icon: Info, box: "bg-panel", icon: "text-muted" },
};

interface NoticeProps {
  tone: keyof typeof TONES;
  /** Interrupts a screen reader. For the answer to something that the user just did. */
  alert?: boolean;
  children: ReactNode;
}

export function Notice({ tone, alert, children }: NoticeProps): ReactNode {
  const { Icon, box, icon } = TONES[tone];
  return (
    <div role={alert ? "alert" : undefined} className={`flex gap-2 rounded-lg border px-3 py-2.5 text-sm ${box}`}>
      <Icon className={`mt-0.75 size-3.5 shrink-0 ${icon}`} />
      <div className="wrap-anywhere min-w-0 flex-1 space-y-2 whitespace-pre-line">{children}</div>
    </div>
  );
}

/** `children` are ways out of the failure. */
export function ActionFailure({ error, children }: { error: Error | null; children?: ReactNode }): ReactNode {
  return (
    error && (
      <Notice tone="error" alert>
        <p>{error.message}</p>
        {children}
      </Notice>
    )
  );
}

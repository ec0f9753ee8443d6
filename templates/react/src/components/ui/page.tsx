import { ArrowDownRight, ArrowUpRight, Inbox } from "lucide-react";
import type { ReactNode } from "react";
import { cn } from "@/lib";
import { Card } from "./card";
import { Icon, type IconSource } from "./icon";

type HeadingProps = { title: ReactNode; description?: ReactNode; className?: string; children?: ReactNode };

/** A page's h1. Its children are the page's actions. */
export function PageHeader({ title, description, className, children }: HeadingProps) {
  return (
    <div className={cn("mb-6 flex flex-wrap items-end justify-between gap-4", className)}>
      <div className="min-w-0 grow basis-72">
        <h1 className="text-2xl font-semibold sm:text-[1.75rem]/9">{title}</h1>
        {description && <p className="mt-1 max-w-2xl text-sm text-muted-foreground">{description}</p>}
      </div>
      {children && <div className="flex flex-wrap items-center gap-2">{children}</div>}
    </div>
  );
}

export function EmptyState({
  icon = Inbox,
  title,
  description,
  className,
  children,
}: HeadingProps & { icon?: IconSource }) {
  return (
    <div className={cn("flex flex-col items-center justify-center px-6 py-12 text-center", className)}>
      <div className="mb-4 grid size-12 place-items-center rounded-xl bg-accent text-accent-foreground">
        <Icon icon={icon} className="size-5.5" />
      </div>
      <p className="font-heading font-semibold">{title}</p>
      {description && <p className="mt-1 max-w-sm text-balance text-sm text-muted-foreground">{description}</p>}
      {children && <div className="mt-5 flex flex-wrap justify-center gap-2">{children}</div>}
    </div>
  );
}

type StatProps = {
  label: ReactNode;
  value: ReactNode;
  icon?: IconSource;
  /** In percent: 4.2 shows as a green "+4.2%" with a rising arrow. */
  change?: number;
  lowerIsBetter?: boolean;
  hint?: ReactNode;
  className?: string;
  children?: ReactNode;
};

export function Stat({ label, value, icon, change = Number.NaN, lowerIsBetter, hint, className, children }: StatProps) {
  const hasChange = Number.isFinite(change);
  return (
    <Card className={cn("@container flex flex-col p-4 sm:p-5", className)}>
      <div className="flex items-center justify-between gap-2 text-sm font-medium text-muted-foreground">
        {label}
        <Icon icon={icon} className="-my-1 box-content rounded-md bg-accent p-1.5 text-accent-foreground" />
      </div>
      <div className="mt-2 font-heading text-xl font-semibold tracking-tight @[9rem]:text-2xl @[12rem]:text-[1.75rem]/9">
        {value}
      </div>
      {(hasChange || hint) && (
        <div className="mt-1 flex flex-wrap items-center gap-x-1.5 text-xs text-muted-foreground">
          {hasChange && <Change percent={change} good={lowerIsBetter ? change < 0 : change > 0} />}
          {hint}
        </div>
      )}
      {children && <div className="mt-auto pt-3">{children}</div>}
    </Card>
  );
}

function Change({ percent, good }: { percent: number; good: boolean }) {
  const text = `${percent.toLocaleString(undefined, { maximumFractionDigits: 1, signDisplay: "exceptZero" })}%`;
  if (percent === 0) return <span className="font-medium">{text}</span>;
  return (
    <span className={cn("inline-flex items-center gap-0.5 font-medium", good ? "text-success" : "text-destructive")}>
      <Icon icon={percent > 0 ? ArrowUpRight : ArrowDownRight} className="size-3.5" />
      {text}
    </span>
  );
}

import { CircleAlert, CircleCheck, Info, TriangleAlert } from "lucide-react";
import type { ComponentProps, CSSProperties, ReactNode } from "react";
import { cn } from "@/lib";
import { Icon } from "./icon";

const badges = {
  default: "bg-accent text-accent-foreground",
  secondary: "bg-foreground/6 text-muted-foreground",
  outline: "text-foreground inset-ring-input",
  success: "bg-tint text-success",
  warning: "bg-tint text-warning",
  destructive: "bg-tint text-destructive",
};

export type BadgeVariant = keyof typeof badges;

export function Badge({
  variant = "default",
  className,
  ...props
}: ComponentProps<"span"> & { variant?: BadgeVariant }) {
  return (
    <span
      className={cn(
        "inline-flex w-fit shrink-0 items-center gap-1 whitespace-nowrap rounded-full px-2 py-0.5 text-xs font-medium inset-ring inset-ring-current/12 [&_svg]:size-3",
        badges[variant],
        className,
      )}
      {...props}
    />
  );
}

const alerts = {
  default: { icon: Info, tone: "text-primary" },
  success: { icon: CircleCheck, tone: "text-success" },
  warning: { icon: TriangleAlert, tone: "text-warning" },
  destructive: { icon: CircleAlert, tone: "text-destructive" },
};

type AlertProps = Omit<ComponentProps<"div">, "title"> & { variant?: keyof typeof alerts; title?: ReactNode };

export function Alert({ variant = "default", title, className, children, ...props }: AlertProps) {
  const { icon, tone } = alerts[variant];
  return (
    <div
      role={variant === "destructive" ? "alert" : "status"}
      className={cn("flex gap-3 rounded-lg border border-current/20 bg-tint px-4 py-3 text-sm", tone, className)}
      {...props}
    >
      <Icon icon={icon} className="mt-0.5" />
      <div className="min-w-0 flex-1 space-y-0.5 text-foreground">
        {title && <p className="font-medium">{title}</p>}
        {children && <div className="text-foreground/80">{children}</div>}
      </div>
    </div>
  );
}

const fills = { default: "bg-primary", success: "bg-success", warning: "bg-warning", destructive: "bg-destructive" };

type ProgressProps = ComponentProps<"div"> & {
  value: number;
  max?: number;
  label?: string;
  variant?: keyof typeof fills;
};

export function Progress({
  value,
  max = 100,
  label = "Progress",
  variant = "default",
  className,
  ...props
}: ProgressProps) {
  const percent = Math.min(100, Math.max(0, (value / max) * 100 || 0));
  return (
    <div
      role="progressbar"
      aria-label={label}
      aria-valuenow={Math.round(percent)}
      className={cn("h-2 w-full overflow-hidden rounded-full bg-foreground/10", className)}
      {...props}
    >
      <div className={cn("h-full rounded-full transition-[width]", fills[variant])} style={{ width: `${percent}%` }} />
    </div>
  );
}

/** Initials, on a tint that is always the same for one name. A picture covers them once it loads. */
export function Avatar({ name, src, className }: { name: string; src?: string; className?: string }) {
  const letters = name.match(/(?<!\S)[\p{L}\p{N}]/gu) ?? ["?"];
  const tint = [...name].reduce((sum, letter) => sum + letter.charCodeAt(0), 0) % 5;
  return (
    <span
      role="img"
      aria-label={name}
      className={cn(
        "relative inline-grid size-9 shrink-0 select-none place-items-center overflow-hidden rounded-full text-xs font-semibold uppercase text-foreground",
        "bg-[color-mix(in_oklab,var(--tint)_24%,var(--card))]",
        className,
      )}
      style={{ "--tint": `var(--chart-${tint + 1})` } as CSSProperties}
    >
      {letters[0]}
      {letters.length > 1 && letters.at(-1)}
      {src && (
        <span
          className="absolute inset-0 bg-cover bg-center"
          style={{ backgroundImage: `url(${JSON.stringify(src)})` }}
        />
      )}
    </span>
  );
}

export function Skeleton({ className, ...props }: ComponentProps<"div">) {
  return (
    <div aria-hidden className={cn("h-4 rounded-md bg-foreground/8 motion-safe:animate-pulse", className)} {...props} />
  );
}

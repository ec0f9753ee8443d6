import { LoaderCircle } from "lucide-react";
import type { ComponentProps } from "react";
import { cn } from "@/lib";

const solid = "shadow-xs inset-shadow-2xs inset-shadow-white/15";

const variants = {
  default: `${solid} bg-primary text-primary-foreground hover:bg-primary/90`,
  secondary: "bg-accent text-accent-foreground hover:bg-primary/20",
  outline: "border border-input bg-card text-foreground shadow-xs hover:bg-muted",
  ghost: "hover:bg-foreground/6",
  destructive: `${solid} bg-destructive text-destructive-foreground hover:bg-destructive/90`,
  link: "text-primary underline-offset-4 hover:underline",
};

const sizes = {
  default: "h-10 px-4",
  sm: "h-8 gap-1.5 rounded-md px-3 text-[0.8125rem]",
  lg: "h-12 px-6 text-base",
  icon: "size-10",
  "icon-sm": "size-8 rounded-md",
};

export type ButtonStyle = { variant?: keyof typeof variants; size?: keyof typeof sizes; className?: string };

/** A button's look, for a link: `<Link className={buttonClass({ variant: "outline" })}>`. */
export function buttonClass({ variant = "default", size = "default", className }: ButtonStyle = {}) {
  return cn(
    "inline-flex shrink-0 select-none items-center justify-center gap-2 whitespace-nowrap rounded-lg text-sm font-medium transition-colors active:translate-y-px disabled:pointer-events-none disabled:opacity-50 [&_svg]:shrink-0 [&_svg:not([class*=size-])]:size-4",
    variants[variant],
    sizes[size],
    className,
  );
}

type ButtonProps = ComponentProps<"button"> & ButtonStyle & { loading?: boolean };

export function Button({ variant, size, className, loading, disabled, children, ...props }: ButtonProps) {
  return (
    <button
      type="button"
      disabled={disabled || loading}
      className={buttonClass({ variant, size, className })}
      {...props}
    >
      {loading && <LoaderCircle className="animate-spin" />}
      {children}
    </button>
  );
}

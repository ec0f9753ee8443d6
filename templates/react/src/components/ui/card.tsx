import type { ComponentProps, ReactNode } from "react";
import { cn } from "@/lib";

type DivProps = ComponentProps<"div">;

export function Card({ className, ...props }: DivProps) {
  return <div className={cn("min-w-0 rounded-xl border bg-card text-foreground shadow-card", className)} {...props} />;
}

export function CardHeader({ action, className, children, ...props }: DivProps & { action?: ReactNode }) {
  const heading = "flex flex-col gap-1";
  return (
    <div
      data-card-header
      className={cn("p-5", action ? "flex flex-wrap items-start justify-between gap-3" : heading, className)}
      {...props}
    >
      {action ? <div className={cn(heading, "min-w-0 grow basis-40")}>{children}</div> : children}
      {action}
    </div>
  );
}

export function CardTitle({ className, ...props }: ComponentProps<"h2">) {
  return <h2 className={cn("text-base font-semibold leading-snug", className)} {...props} />;
}

export function CardDescription({ className, ...props }: ComponentProps<"p">) {
  return <p className={cn("text-sm text-muted-foreground", className)} {...props} />;
}

export function CardContent({ className, ...props }: DivProps) {
  return <div className={cn("p-5 [[data-card-header]+&]:pt-0", className)} {...props} />;
}

export function CardFooter({ className, ...props }: DivProps) {
  return <div className={cn("flex flex-wrap items-center gap-2 border-t px-5 py-3.5", className)} {...props} />;
}

import { type ComponentType, createElement, isValidElement, type ReactElement } from "react";
import { cn } from "@/lib";

/** An icon as a component (`Plus`) or as an element (`<Plus />`). */
export type IconSource = ComponentType<{ className?: string }> | ReactElement;

export function Icon({ icon, className }: { icon?: IconSource; className?: string }) {
  if (!icon) return null;
  return (
    <span aria-hidden className={cn("inline-grid size-4 shrink-0 place-items-center *:size-full", className)}>
      {isValidElement(icon) ? icon : createElement(icon as ComponentType)}
    </span>
  );
}

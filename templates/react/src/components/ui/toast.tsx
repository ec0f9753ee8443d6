import { CircleAlert, CircleCheck, Info, X } from "lucide-react";
import { useCallback, useEffect, useRef, useState } from "react";
import { createPortal } from "react-dom";
import { cn } from "@/lib";
import { Button } from "./button";
import { Icon } from "./icon";

const kinds = {
  info: { icon: Info, tone: "text-primary" },
  success: { icon: CircleCheck, tone: "text-success" },
  error: { icon: CircleAlert, tone: "text-destructive" },
};

type ToastOptions = { description?: string; action?: { label: string; onClick: () => void } };
type Toast = ToastOptions & { id: number; kind: keyof typeof kinds; message: string };

const TOAST = "ui-toast";
const MOST_SHOWN = 3;
const LIFETIME_MS = 5000;

const sender = (kind: Toast["kind"]) => (message: string, options?: ToastOptions) => {
  window.dispatchEvent(new CustomEvent<Toast>(TOAST, { detail: { ...options, id: Math.random(), kind, message } }));
};

export const toast = Object.assign(sender("info"), {
  info: sender("info"),
  success: sender("success"),
  error: sender("error"),
});

/** Shows what `toast()` sends. Mounted once, in main.tsx. */
export function Toaster() {
  const ref = useRef<HTMLDivElement>(null);
  const [toasts, setToasts] = useState<Toast[]>([]);
  const dismiss = useCallback((id: number) => setToasts((all) => all.filter((shown) => shown.id !== id)), []);

  useEffect(() => {
    ref.current?.togglePopover(true);
    const add = (event: Event) => {
      setToasts((all) => [...all, (event as CustomEvent<Toast>).detail].slice(-MOST_SHOWN));
      // The top layer stacks in order of opening, so reopening lifts the toasts above a dialog.
      if (document.querySelector("dialog:modal")) ref.current?.togglePopover(false);
      ref.current?.togglePopover(true);
    };
    window.addEventListener(TOAST, add);
    return () => window.removeEventListener(TOAST, add);
  }, []);

  return createPortal(
    <div
      ref={ref}
      popover="manual"
      aria-live="polite"
      className="pointer-events-none top-auto left-auto w-full space-y-2 overflow-visible bg-transparent p-4 sm:w-96 print:hidden"
    >
      {toasts.map((shown) => (
        <ToastCard key={shown.id} {...shown} dismiss={dismiss} />
      ))}
    </div>,
    document.body,
  );
}

function ToastCard({ id, kind, message, description, action, dismiss }: Toast & { dismiss: (id: number) => void }) {
  const ref = useRef<HTMLDivElement>(null);

  useEffect(() => {
    const timer = setInterval(() => {
      if (!ref.current?.matches(":hover, :focus-within")) dismiss(id);
    }, LIFETIME_MS);
    return () => clearInterval(timer);
  }, [id, dismiss]);

  return (
    <div
      ref={ref}
      className="pointer-events-auto flex items-start gap-2.5 rounded-xl bg-popover py-3.5 pr-2 pl-4 text-sm text-popover-foreground shadow-lg ring-1 ring-border motion-safe:animate-enter"
    >
      <Icon icon={kinds[kind].icon} className={cn("mt-px size-4.5", kinds[kind].tone)} />
      <div className="min-w-0 flex-1">
        <p className="font-medium">{message}</p>
        {description && <p className="mt-0.5 text-muted-foreground">{description}</p>}
      </div>
      {action && (
        <Button
          variant="secondary"
          size="sm"
          className="-my-1.5"
          onClick={() => {
            action.onClick();
            dismiss(id);
          }}
        >
          {action.label}
        </Button>
      )}
      <Button
        variant="ghost"
        size="icon-sm"
        aria-label="Dismiss"
        className="-my-1.5 text-muted-foreground"
        onClick={() => dismiss(id)}
      >
        <X />
      </Button>
    </div>
  );
}

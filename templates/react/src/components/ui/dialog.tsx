import { X } from "lucide-react";
import { type ComponentProps, type ReactNode, type SyntheticEvent, useId, useLayoutEffect, useRef } from "react";
import { createPortal } from "react-dom";
import { cn } from "@/lib";
import { Button } from "./button";

const placements = {
  center: "m-auto max-h-[calc(100dvh-2rem)] w-[calc(100%-2rem)] max-w-lg rounded-2xl",
  left: "mr-auto h-dvh max-h-none w-[85%] max-w-xs",
  right: "ml-auto h-dvh max-h-none w-full max-w-md",
};

type DialogProps = {
  open: boolean;
  onOpenChange: (open: boolean) => void;
  title: ReactNode;
  description?: ReactNode;
  side?: "left" | "right";
  className?: string;
  children?: ReactNode;
};

/** A modal, or with `side` a drawer. Its children exist only while it is open, so forms start fresh. */
export function Dialog(props: DialogProps) {
  return props.open ? createPortal(<OpenDialog {...props} />, document.body) : null;
}

function OpenDialog({ onOpenChange, title, description, side, className, children }: DialogProps) {
  const id = useId();
  const ref = useRef<HTMLDialogElement>(null);

  useLayoutEffect(() => {
    const dialog = ref.current;
    dialog?.showModal();
    // Closing before removal is what hands focus back to the opener.
    return () => dialog?.close();
  }, []);

  // Events from nested dialogs and file inputs bubble here too.
  const dismiss = (event: SyntheticEvent) => {
    if (event.target !== event.currentTarget) return;
    event.preventDefault();
    onOpenChange(false);
  };

  return (
    <dialog
      ref={ref}
      aria-labelledby={`${id}-title`}
      aria-describedby={description ? `${id}-description` : undefined}
      onCancel={dismiss}
      onMouseDown={dismiss}
      className={cn(
        "overflow-hidden bg-popover text-popover-foreground shadow-2xl ring-1 ring-border backdrop:bg-black/45 backdrop:backdrop-blur-[2px] motion-safe:animate-enter",
        placements[side ?? "center"],
        className,
      )}
    >
      {/* This covers the dialog, so a press on the dialog itself is one on its backdrop. */}
      <div className={cn("relative flex max-h-[inherit] flex-col overflow-y-auto p-5 sm:p-6", side && "h-full")}>
        <h2 id={`${id}-title`} className="pr-8 text-lg font-semibold">
          {title}
        </h2>
        {description && (
          <p id={`${id}-description`} className="mt-1 text-sm text-muted-foreground">
            {description}
          </p>
        )}
        <div className="mt-5 grow empty:hidden">{children}</div>
        <Button
          variant="ghost"
          size="icon-sm"
          aria-label="Close"
          onClick={() => onOpenChange(false)}
          className="absolute top-4.5 right-4 text-muted-foreground sm:top-5.5"
        >
          <X />
        </Button>
      </div>
    </dialog>
  );
}

export function DialogFooter({ className, ...props }: ComponentProps<"div">) {
  return (
    <div
      className={cn("flex flex-col-reverse gap-2 not-first:pt-2 sm:flex-row sm:justify-end", className)}
      {...props}
    />
  );
}

type ConfirmDialogProps = Pick<DialogProps, "open" | "onOpenChange" | "title" | "description"> & {
  onConfirm: () => void;
  confirmLabel?: string;
  cancelLabel?: string;
  destructive?: boolean;
};

export function ConfirmDialog({
  onConfirm,
  confirmLabel = "Confirm",
  cancelLabel = "Cancel",
  destructive,
  ...dialog
}: ConfirmDialogProps) {
  const confirm = () => {
    onConfirm();
    dialog.onOpenChange(false);
  };
  return (
    <Dialog className="max-w-md" {...dialog}>
      <DialogFooter>
        <Button variant="outline" onClick={() => dialog.onOpenChange(false)}>
          {cancelLabel}
        </Button>
        <Button variant={destructive ? "destructive" : "default"} onClick={confirm}>
          {confirmLabel}
        </Button>
      </DialogFooter>
    </Dialog>
  );
}

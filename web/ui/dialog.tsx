import { X } from "lucide-react";
import { type ReactNode, useEffect, useId, useRef } from "react";
import { Button } from "./button.tsx";

/** A modal that is open while it is mounted. The browser traps focus, and gives it back on closing. */
export function Dialog({
  title,
  onClosed,
  children,
}: {
  title: string;
  onClosed: () => void;
  children: (close: () => void) => ReactNode;
}): ReactNode {
  const dialog = useRef<HTMLDialogElement>(null);
  const titleId = useId();
  const close = (): void => dialog.current?.close();
  useEffect(() => dialog.current?.showModal(), []);

  return (
    <dialog
      ref={dialog}
      aria-labelledby={titleId}
      onClose={onClosed}
      className="mx-auto mt-[14vh] w-md max-w-[calc(100%-2rem)] animate-appear rounded-2xl border bg-panel p-5 text-ink shadow-raised backdrop:bg-[rgb(0_0_0/0.45)]"
    >
      <h2 id={titleId} className="font-semibold text-lg">
        {title}
      </h2>
      {children(close)}
      <Button
        variant="quiet"
        size="icon"
        icon={X}
        aria-label="Close"
        onClick={close}
        className="absolute top-4 right-3"
      />
    </dialog>
  );
}

import { type PointerEvent as ReactPointerEvent, useEffect, useRef, useState } from "react";
import { COLUMNS, type DropTarget } from "@/data/types";

export interface Drag {
  id: string;
  left: number;
  top: number;
  width: number;
  target: DropTarget | null;
}

function findTarget(x: number, y: number, id: string): DropTarget | null {
  const element = document.elementFromPoint(x, y)?.closest<HTMLElement>("[data-column]");
  const column = COLUMNS.find((item) => item.id === element?.dataset.column);
  if (!element || !column) return null;
  const before = Array.from(element.querySelectorAll<HTMLElement>("[data-card]")).find((card) => {
    const box = card.getBoundingClientRect();
    return card.dataset.card !== id && y < box.top + box.height / 2;
  });
  return { column: column.id, beforeId: before?.dataset.card ?? null };
}

/** A mouse drags the whole card; touch uses the grip, so that the page still scrolls. */
export function useCardDrag(onDrop: (id: string, target: DropTarget) => void) {
  const [drag, setDrag] = useState<Drag | null>(null);
  const cancel = useRef<(() => void) | null>(null);
  useEffect(() => () => cancel.current?.(), []);

  function startDrag(event: ReactPointerEvent<HTMLElement>, id: string) {
    const pressed = event.target as Element;
    if (event.button !== 0 || pressed.closest("[data-no-drag]")) return;
    if (event.pointerType !== "mouse" && !pressed.closest("[data-grip]")) return;
    cancel.current?.();

    const box = event.currentTarget.getBoundingClientRect();
    const origin = { x: event.clientX, y: event.clientY };
    const listeners = new AbortController();
    const options = { signal: listeners.signal };
    let { x, y } = origin;
    let active = false;
    let frame = 0;

    function tick() {
      if (y < 90) window.scrollBy({ top: -12, behavior: "instant" });
      else if (y > window.innerHeight - 60) window.scrollBy({ top: 12, behavior: "instant" });
      setDrag({
        id,
        left: box.left + x - origin.x,
        top: box.top + y - origin.y,
        width: box.width,
        target: findTarget(x, y, id),
      });
      frame = requestAnimationFrame(tick);
    }

    function stop() {
      listeners.abort();
      cancelAnimationFrame(frame);
      document.body.classList.remove("dragging");
      cancel.current = null;
      setDrag(null);
    }

    function move(next: PointerEvent) {
      x = next.clientX;
      y = next.clientY;
      if (active || Math.hypot(x - origin.x, y - origin.y) < 6) return;
      active = true;
      document.body.classList.add("dragging");
      tick();
    }

    function release() {
      stop();
      if (!active) return;
      // The click that follows a drag must not open the card.
      const swallow = (click: MouseEvent) => click.stopPropagation();
      window.addEventListener("click", swallow, true);
      setTimeout(() => window.removeEventListener("click", swallow, true), 0);
      const target = findTarget(x, y, id);
      if (target) onDrop(id, target);
    }

    window.addEventListener("pointermove", move, options);
    window.addEventListener("pointerup", release, options);
    window.addEventListener("pointercancel", stop, options);
    window.addEventListener(
      "keydown",
      (key) => {
        if (key.key === "Escape") stop();
      },
      options,
    );
    cancel.current = stop;
  }

  return { drag, startDrag };
}

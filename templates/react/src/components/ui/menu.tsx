import { Ellipsis } from "lucide-react";
import { type KeyboardEvent, type ReactNode, useId, useLayoutEffect, useRef, useState } from "react";
import { cn } from "@/lib";
import { Button, type ButtonStyle } from "./button";
import { Icon, type IconSource } from "./icon";
import { roveFocus } from "./roving-focus";

export type MenuItem = {
  label: string;
  onSelect: () => void;
  icon?: IconSource;
  destructive?: boolean;
  disabled?: boolean;
};

type MenuProps = ButtonStyle & {
  /** The menu's accessible name, and the button's too when it shows no text. */
  label: string;
  items: readonly MenuItem[];
  /** What the button shows: three dots unless given. */
  children?: ReactNode;
};

const GAP = 6;

/** Below the button and flush with its right edge, unless that would leave the window. */
function place(menu: HTMLElement, button: HTMLElement) {
  const { top, bottom, left, right } = button.getBoundingClientRect();
  const { offsetWidth: width, offsetHeight: height } = menu;
  const fitsBelow = bottom + height + 2 * GAP <= window.innerHeight;
  menu.style.top = `${fitsBelow ? bottom + GAP : Math.max(GAP, top - height - GAP)}px`;
  menu.style.left = `${right - width >= GAP ? right - width : Math.max(GAP, left)}px`;
}

export function Menu({ label, items, children, ...style }: MenuProps) {
  const id = useId();
  const buttonRef = useRef<HTMLButtonElement>(null);
  const menuRef = useRef<HTMLDivElement>(null);
  const [open, setOpen] = useState(false);

  useLayoutEffect(() => {
    const menu = menuRef.current;
    const button = buttonRef.current;
    if (!open || !menu || !button) return;
    const follow = () => place(menu, button);
    follow();
    menu.querySelector<HTMLElement>("button:enabled")?.focus();
    const listeners = new AbortController();
    window.addEventListener("scroll", follow, { capture: true, signal: listeners.signal });
    window.addEventListener("resize", follow, { signal: listeners.signal });
    return () => listeners.abort();
  }, [open]);

  const close = () => {
    menuRef.current?.hidePopover();
    buttonRef.current?.focus();
  };

  const onKeyDown = (event: KeyboardEvent<HTMLElement>) => {
    if (event.key === "Tab") close();
    else roveFocus(event, "ArrowUp", "ArrowDown");
  };

  // Clicks stop here, so that a menu can sit in a clickable row or card.
  return (
    <>
      <Button
        ref={buttonRef}
        variant={children ? "outline" : "ghost"}
        size={children ? "default" : "icon-sm"}
        title={label}
        aria-label={children ? undefined : label}
        aria-haspopup="menu"
        aria-expanded={open}
        popoverTarget={id}
        onClick={(event) => event.stopPropagation()}
        {...style}
      >
        {children ?? <Ellipsis />}
      </Button>
      <div
        ref={menuRef}
        id={id}
        popover="auto"
        role="menu"
        aria-label={label}
        onToggle={(event) => setOpen(event.newState === "open")}
        onKeyDown={onKeyDown}
        onClick={(event) => event.stopPropagation()}
        className={cn(
          "inset-auto m-0 max-h-[80dvh] min-w-44 max-w-[90vw] rounded-lg bg-popover p-1 text-popover-foreground shadow-lg ring-1 ring-popover-foreground/10",
          open ? "motion-safe:animate-enter" : "invisible",
        )}
      >
        {open &&
          items.map((item) => (
            <button
              key={item.label}
              type="button"
              role="menuitem"
              tabIndex={-1}
              disabled={item.disabled}
              onPointerMove={(event) => event.currentTarget.focus()}
              onClick={() => {
                close();
                item.onSelect();
              }}
              className={cn(
                "flex w-full items-center gap-2.5 rounded-sm px-2.5 py-2 text-left text-sm font-normal outline-hidden focus:bg-current/8 disabled:opacity-50",
                item.destructive && "text-destructive",
              )}
            >
              <Icon icon={item.icon} className="opacity-75" />
              {item.label}
            </button>
          ))}
      </div>
    </>
  );
}

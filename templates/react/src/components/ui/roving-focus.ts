import type { KeyboardEvent } from "react";

/** Moves focus among a container's enabled buttons on an arrow, Home or End key. Returns the button it focused. */
export function roveFocus(event: KeyboardEvent<HTMLElement>, back: string, forward: string) {
  const buttons = [...event.currentTarget.querySelectorAll<HTMLElement>("button:enabled")];
  const current = buttons.indexOf(event.target as HTMLElement);
  const moves = { [back]: current - 1, [forward]: (current + 1) % buttons.length, Home: 0, End: -1 };
  const index = (moves as Record<string, number | undefined>)[event.key];
  if (index === undefined) return undefined;
  event.preventDefault();
  const next = buttons.at(index);
  next?.focus();
  return next;
}

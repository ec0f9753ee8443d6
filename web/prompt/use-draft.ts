import { useState } from "react";

/** Text that outlives a reload. Where storage is full or forbidden it lasts as long as the page. */
export function useDraft(name: string): [string, (text: string) => void] {
  const key = `forge.draft.${name}`;
  const [text, setText] = useState(() => withStorage((storage) => storage.getItem(key)) ?? "");
  return [
    text,
    (next: string): void => {
      setText(next);
      withStorage((storage) => (next ? storage.setItem(key, next) : storage.removeItem(key)));
    },
  ];
}

function withStorage<T>(use: (storage: Storage) => T): T | undefined {
  try {
    return use(localStorage);
  } catch {
    return undefined;
  }
}

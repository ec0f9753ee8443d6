import { type Dispatch, type SetStateAction, useCallback, useSyncExternalStore } from "react";

const CHANGED = "persistent-state";

// One live value per key, so that components agree and keep working when storage is full or blocked.
const values = new Map<string, unknown>();

const kindOf = (value: unknown) => (Array.isArray(value) ? "array" : typeof value);

function load(key: string, fallback: unknown) {
  try {
    const stored = JSON.parse(localStorage.getItem(key) ?? "");
    if (!("value" in stored)) return fallback;
    const fits = fallback == null || stored.value === null || kindOf(stored.value) === kindOf(fallback);
    return fits ? stored.value : fallback;
  } catch {
    return fallback;
  }
}

function save(key: string, value: unknown) {
  values.set(key, value);
  try {
    localStorage.setItem(key, JSON.stringify({ value }));
  } catch (error) {
    console.warn(`"${key}" could not be saved, and will be lost on reload.`, error);
  }
  window.dispatchEvent(new Event(CHANGED));
}

function subscribe(notify: () => void) {
  window.addEventListener(CHANGED, notify);
  return () => window.removeEventListener(CHANGED, notify);
}

// Another tab wrote a key, or cleared them all.
window.addEventListener("storage", ({ key }) => {
  if (key === null) values.clear();
  else values.delete(key);
  window.dispatchEvent(new Event(CHANGED));
});

/** `useState` kept in localStorage, and shared by every component and tab that uses the same key. */
export function usePersistentState<T>(key: string, initial: T | (() => T)): [T, Dispatch<SetStateAction<T>>] {
  const value = useSyncExternalStore(subscribe, () => {
    if (!values.has(key)) values.set(key, load(key, initial instanceof Function ? initial() : initial));
    return values.get(key) as T;
  });
  const setValue = useCallback(
    (next: SetStateAction<T>) => save(key, next instanceof Function ? next(values.get(key) as T) : next),
    [key],
  );
  return [value, setValue];
}

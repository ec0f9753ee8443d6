// Scripts that run inside the page. They are text, so that no build step adds helpers that the page lacks.

/** Longer timers are the app's own schedule, not its loading. */
export const LOADING_MS = 3000;

/** Runs before the app, and counts the short timers and requests that it is still waiting for. */
export const WATCH_PENDING = `{
  const pending = (window[Symbol.for("forge.pending")] = new Set());
  const { setTimeout: later, clearTimeout: cancel, fetch: get } = window;
  window.setTimeout = (work, delay = 0, ...rest) => {
    const id = later(work, delay, ...rest);
    if (delay <= ${LOADING_MS}) pending.add(id), later(() => pending.delete(id), delay);
    return id;
  };
  window.clearTimeout = (id) => (pending.delete(id), cancel(id));
  window.fetch = (...request) => (pending.add(request), get(...request).finally(() => pending.delete(request)));
}`;

export interface Sight {
  hasContent: boolean;
  hasMarker: boolean;
  isLoading: boolean;
}

/**
 * Gives a `Sight`. Content is anything that a person could see: text, a picture, a control, or coloured shapes.
 * One or two coloured boxes are only an empty layout.
 */
export function lookFor(marker: string): string {
  return `(() => {
    const shows = (element) => {
      const box = element.getBoundingClientRect();
      return box.width > 1 && box.height > 1 && element.checkVisibility({ opacityProperty: true, visibilityProperty: true });
    };
    const hasText = (element) => [...element.childNodes].some((node) => node.nodeType === Node.TEXT_NODE && node.data.trim());
    const isMedia = (element) => element.matches("img, svg, canvas, video, iframe, input, select, textarea, button");
    const isPainted = (element) => {
      const style = getComputedStyle(element);
      return style.backgroundColor !== "rgba(0, 0, 0, 0)" || style.backgroundImage !== "none";
    };
    const elements = [...document.querySelectorAll("body, body *")];
    return {
      hasContent:
        elements.some((element) => (hasText(element) || isMedia(element)) && shows(element)) ||
        elements.slice(1).filter((element) => isPainted(element) && shows(element)).length > 2,
      hasMarker: document.querySelector(${JSON.stringify(marker)}) !== null,
      isLoading: window[Symbol.for("forge.pending")]?.size > 0,
    };
  })()`;
}

import type { Browser as PlaywrightBrowser } from "playwright-core";
import type { App } from "./browser.ts";
import { Front } from "./front.ts";
import { outline } from "./outline.ts";
import { play } from "./play.ts";
import { Profiles } from "./profiles.ts";
import type { Site } from "./site.ts";
import { survey } from "./survey.ts";

/** Nothing is started until `work` uses the site, and nothing outlives it. */
export async function openSite<T>(
  browser: () => Promise<PlaywrightBrowser>,
  app: App,
  work: (site: Site) => Promise<T>,
): Promise<T> {
  app.signal.throwIfAborted();
  const over = new AbortController();
  const front = new Front(() => app.connect());
  const profiles = new Profiles(browser, front, await front.listen(), AbortSignal.any([app.signal, over.signal]));
  try {
    return await work({
      survey: ({ marker }) => profiles.use({}, (tab) => survey(tab, marker)),
      outline: (options) => profiles.use(options, outline),
      play: (steps, options) => profiles.use(options, (tab) => play(tab, steps)),
    });
  } finally {
    over.abort();
    profiles.close();
    front.close();
  }
}

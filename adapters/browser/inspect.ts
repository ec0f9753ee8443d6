import { setTimeout as sleep } from "node:timers/promises";
import type { BrowserContext, Page, Response } from "playwright-core";
import type { PageReport, Visit } from "./browser.ts";
import { LOADING_MS, lookFor, type Sight, WATCH_PENDING } from "./in-page.ts";
import { locateError } from "./source-position.ts";

/** A `localhost` name, so that the page is a secure context, as it is in the preview. */
export const APP_HOST = "app.localhost";

const LOAD_TIMEOUT_MS = 45_000;
/** A page that has loaded and does not answer for this long is stuck in a loop. */
const ANSWER_TIMEOUT_MS = 10_000;
const FIRST_CONTENT_TIMEOUT_MS = 5000;
/** How long a rendered page is watched for errors from its effects. */
const SETTLE_MS = 300;
const POLL_MS = 50;
const MAX_ENTRIES = 50;
/** A dev server answers 504 for packages that it is bundling again, and expects a reload. */
const OUTDATED = 504;
const MAX_RELOADS = 3;

export async function openPage(context: BrowserContext): Promise<Page> {
  const page = await context.newPage();
  await page.addInitScript(WATCH_PENDING);
  return page;
}

export async function inspectPage(page: Page, visit: Visit): Promise<PageReport> {
  for (let reloads = 0; ; reloads += 1) {
    const report = await load(page, visit);
    const outdated = report.failedLoads.some(({ status }) => status === OUTDATED);
    if (!outdated || reloads === MAX_RELOADS) return report;
    page.removeAllListeners();
  }
}

async function load(page: Page, { marker, signal }: Visit): Promise<PageReport> {
  const errors: Error[] = [];
  const scripts = new Map<string, Response>();
  const seen: Pick<PageReport, "console" | "failedLoads"> = { console: [], failedLoads: [] };
  const keep = <T>(list: T[], entry: T): void => void (list.length < MAX_ENTRIES && list.push(entry));

  page.on("pageerror", (error) => keep(errors, error));
  page.on("console", (message) => {
    const level = message.type();
    if (level === "error" || level === "warning") keep(seen.console, { level, text: message.text() });
  });
  page.on("response", (response) => {
    const { host, pathname } = new URL(response.url());
    if (host !== APP_HOST || !["document", "script", "stylesheet"].includes(response.request().resourceType())) return;
    if (response.status() >= 400) keep(seen.failedLoads, { path: pathname, status: response.status() });
    else scripts.set(response.url(), response);
  });

  const look = (): Promise<Sight | null> => within(ANSWER_TIMEOUT_MS, lookAt(page, marker), signal);
  const broken = (): boolean => errors.length > 0 || seen.failedLoads.length > 0;
  const opened = page.goto(`http://${APP_HOST}/`, { waitUntil: "domcontentloaded", timeout: 0 }).then((): true => true);
  let sight = (await within(LOAD_TIMEOUT_MS, opened, signal)) && (await look());
  const waitWhile = async (unready: (sight: Sight) => boolean, ms: number): Promise<void> => {
    for (const deadline = Date.now() + ms; sight && unready(sight) && !broken() && Date.now() < deadline; ) {
      await sleep(POLL_MS, undefined, { signal });
      sight = await look();
    }
  };
  await waitWhile(({ hasContent }) => !hasContent, FIRST_CONTENT_TIMEOUT_MS);
  // What comes after a loading screen is the page that counts.
  await sleep(SETTLE_MS, undefined, { signal });
  sight &&= await look();
  const wasLoading = sight?.isLoading;
  await waitWhile(({ isLoading }) => isLoading, LOADING_MS);
  if (sight && wasLoading) {
    await sleep(SETTLE_MS, undefined, { signal });
    sight = await look();
  }

  const source = async (url: string): Promise<string | null> =>
    within(
      ANSWER_TIMEOUT_MS,
      scripts
        .get(url)
        ?.text()
        .catch(() => null) ?? Promise.resolve(null),
      signal,
    );
  return {
    ...seen,
    state: !sight ? "frozen" : sight.hasContent ? "rendered" : "blank",
    hasMarker: sight ? sight.hasMarker : false,
    uncaught: await Promise.all(errors.map((error) => locateError(error, APP_HOST, source))),
  };
}

async function lookAt(page: Page, marker: string): Promise<Sight> {
  try {
    return await page.evaluate<Sight>(lookFor(marker));
  } catch (error) {
    // The page navigated under us, which apps and dev servers both do.
    if (!(error instanceof Error && error.message.includes("context was destroyed"))) throw error;
    await page.waitForLoadState("domcontentloaded");
    return lookAt(page, marker);
  }
}

/** The promise's value, or null if that takes too long. */
export async function within<T>(ms: number, promise: Promise<T>, signal: AbortSignal): Promise<T | null> {
  const done = new AbortController();
  try {
    return await Promise.race([promise, sleep(ms, null, { signal: AbortSignal.any([signal, done.signal]) })]);
  } finally {
    done.abort();
  }
}

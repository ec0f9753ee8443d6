import { unescape as decode } from "node:querystring";
import type { FetchedFile } from "./claims.ts";
import { isFile, type PageLink, type Route, routeOf } from "./crawl.ts";
import type { DeadLink, Link } from "./site.ts";
import { LOADING_MS, type Tab } from "./tab.ts";

type Reason = DeadLink["reason"];

const NO_ROUTE = /No routes? match(ed|es) (location|URL)/;
const NOT_FOUND =
  /\b404\b|not found|(n['’]t|not|no longer) exists?|(n['’]t|not) (find|be found)|no such|nothing (here|at this)|unknown (page|address)|wrong turn|introuvable|non trouv|nicht gefunden|no encontrad|não encontrad|non trovat|niet gevonden|не найден|未找到|找不到|不存在|見つかり|찾을 수 없/i;
const NONSENSE = "no-such-page-0";

/** What became of a link that looks like a file's: it is one, it is missing, or it may be a route after all. */
export async function checkFile(tab: Tab, { path, link }: Route): Promise<"sound" | "no-file" | "page"> {
  const { exists, isPage } = await tab.ask<FetchedFile>("fetchFile", path);
  if (exists && (!isPage || /\.html?$/.test(path))) return "sound";
  return exists && !link?.isDownload ? "page" : "no-file";
}

/** Whether the page that is open says that its address leads nowhere. Words alone are no proof. */
export async function seemsDead(tab: Tab, route: Route): Promise<boolean> {
  if (!route.link || /404|not-?found|^\/\?/i.test(route.path)) return false;
  return hasNoRoute(tab) || isFile(route) || NOT_FOUND.test(await tab.ask<string>("wording"));
}

/**
 * A page is dead if it reads the same as an address beside it that cannot exist. It is reached by its link for that,
 * since an id may hold only until the next load. This leaves the tab on another page.
 */
export async function whyDead(tab: Tab, route: Route, link: PageLink): Promise<Reason | null> {
  const isFileLink = isFile(route);
  if (hasNoRoute(tab)) return isFileLink ? "no-file" : "no-route";
  const read = (): Promise<string> => tab.ask("wording");
  const visit = (path: string): Promise<string> => tab.visit(path).then(read);

  let [text, path] = [await read(), route.path];
  const origin = await visit(link.on);
  if (await tab.ask<boolean>("follow", link.to, link.text)) {
    await tab.settle(LOADING_MS);
    [text, path] = [await read(), tab.path];
  }
  // Such a page may quote its address, or show the time.
  const quoted = [NONSENSE, /([^/?]*)\/?(\?|$)/.exec(path)?.[1] ?? ""];
  const gist = (words: string): string =>
    quoted.reduce((rest, own) => rest.replaceAll(own, ""), words).replace(/\d/g, "");
  const readsAs = (other: string): boolean => gist(text) === gist(other);

  if (readsAs(origin) && !isFileLink) return null;
  if (!readsAs(await visit(route.path.replace(/[^/?]+\/?(\?.*)?$/, NONSENSE)))) return null;
  // An app that shows its first page at every address has no page for "not found".
  return isFileLink ? "no-file" : readsAs(await visit("/")) ? null : "not-found-page";
}

function hasNoRoute({ watch: { heard }, path }: Tab): boolean {
  const isGone = heard.failedLoads.some((load) => load.status === 404 && load.path === path.replace(/[?#].*/, ""));
  return isGone || heard.console.some(({ text }) => NO_ROUTE.test(text));
}

/** `anchors` has the ids on each route that was visited. */
export function idleLinks(links: PageLink[], anchors: Map<string, Set<string>>): Link[] {
  return links
    .filter(({ to, hasHandler }) => {
      if (to === "#") return !hasHandler;
      const fragment = /#([^/!].*)/.exec(to)?.[1];
      const ids = anchors.get(routeOf(to));
      if (!fragment || !ids || fragment === "top") return false;
      return !ids.has(fragment) && !ids.has(decode(fragment));
    })
    .map(({ on, text, to }) => ({ on, text, to }));
}

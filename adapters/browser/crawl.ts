import { ORIGIN } from "./front.ts";
import type { Link } from "./site.ts";
import type { Tab } from "./tab.ts";

export const MAX_ROUTES = 20;
const MAX_OF_A_KIND = 3;
const FILE =
  /\.(pdf|zip|csv|tsv|txt|md|json|xml|rss|ics|vcf|docx?|xlsx?|pptx?|epub|png|jpe?g|gif|svg|webp|avif|mp[34]|wav|webm)$/i;

export interface PageLink extends Link {
  inMenu: boolean;
  isDownload: boolean;
  hasHandler: boolean;
}

export interface Route {
  path: string;
  /** The first link to it. The first page has none. */
  link?: PageLink;
  isFirstOfKind: boolean;
}

/** The routes to visit, nearest first. It grows as the pages' links are read. */
export class Crawl {
  readonly routes: Route[] = [{ path: "/", isFirstOfKind: true }];
  readonly unvisited: string[] = [];
  readonly links: PageLink[] = [];
  readonly #known = new Set(["/"]);
  readonly #kinds = new Map<string, number>();

  async readLinks(tab: Tab, on: string): Promise<void> {
    // A route that only leads on to another has shown that one.
    this.#known.add(routeOf(tab.path));
    for (const found of await tab.ask<Omit<PageLink, "on">[]>("links")) {
      const link = { ...found, on };
      const path = routeOf(link.to);
      this.links.push(link);
      if (this.#known.has(path)) continue;
      this.#known.add(path);
      const kind = kindOf(path, link);
      const earlier = this.#kinds.get(kind) ?? 0;
      this.#kinds.set(kind, earlier + 1);
      if (earlier < MAX_OF_A_KIND) this.#add({ path, link, isFirstOfKind: earlier === 0 });
    }
  }

  #add(route: Route): void {
    if (this.routes.length < MAX_ROUTES) this.routes.push(route);
    else this.unvisited.push(route.path);
  }
}

/** The address without its fragment, unless the app's routes are fragments. */
export function routeOf(to: string): string {
  const { pathname, search, hash } = new URL(ORIGIN + (to.startsWith("/") ? to : `/${to}`));
  return pathname + search + (/^#!?\/./.test(hash) ? hash : "");
}

export function isFile({ path, link }: Route): boolean {
  return Boolean(link?.isDownload) || FILE.test(path.replace(/[?#].*/, ""));
}

/** Addresses that differ only in ids, in a query's values or in a last name, unless a menu lists each by that name. */
function kindOf(path: string, { inMenu }: PageLink): string {
  const [route = "", query] = path.replace(/\/#!?\//, "/").split("?");
  const parts = route.split("/").map((part) => (/\d/.test(part) ? "*" : part));
  if (parts.length > 2 && !inMenu && !parts.includes("*")) parts[parts.length - 1] = "*";
  return `${parts.join("/")}?${[...new URLSearchParams(query).keys()].sort()}`;
}

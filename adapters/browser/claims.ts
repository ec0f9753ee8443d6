import type { Step } from "../../contracts/steps.ts";
import { type ElementState, type Found, find, type Miss, missing } from "./find.ts";
import { ORIGIN } from "./front.ts";
import { fits, patternsOf } from "./patterns.ts";
import type { Tab } from "./tab.ts";
import { describeTarget, quoted } from "./target-words.ts";

export interface FetchedFile {
  exists: boolean;
  isEmpty: boolean;
  isPage: boolean;
}

export function isNegative({ is, count }: Step): boolean {
  return is === "hidden" || count === 0;
}

/** Why an `expect` step does not hold at this moment, or null if it does. */
export async function judge(tab: Tab, step: Step): Promise<Miss | null> {
  if (step.path !== undefined) return judgePath(tab.path, step.path);
  if (step.download !== undefined) return judgeDownload(tab, step.download);
  const miss = judgeElements(step, await find(tab, step));
  if (!miss || isNegative(step) || step.count !== undefined) return miss;
  // Steps are written from the accessibility tree, in which text for screen readers looks like any other.
  return judgeElements(step, await find(tab, step, { spoken: true })) && miss;
}

function judgeElements(step: Step, found: Found): Miss | null {
  const { count, elements } = found;
  const [first] = elements;
  const target = describeTarget(step);
  if (isNegative(step)) {
    if (!first) return null;
    return unmet(`Expected ${target} not to be shown, but it is${first.text.trim() && `: ${quoted(first.text)}`}.`);
  }
  if (!first) return missing(step, found);
  if (step.count !== undefined) {
    return count === step.count ? null : unmet(`Expected ${step.count} of ${target}, but found ${count}.`);
  }
  const claim = claimOf(step);
  if (!claim) return null;
  const failing = elements.filter((element) => !claim.holds(element));
  // Any of several may show a text. A state is that of one element, so several must agree.
  if (step.contains === undefined ? failing.length === 0 : failing.length < elements.length) return null;
  if (failing.length < elements.length) {
    return { kind: "ambiguous", message: `${count} elements match ${target}, and only some of them ${claim.words}.` };
  }
  return unmet(
    `Expected ${target} to ${claim.wanted}, but ${count > 1 ? `the first of ${count}` : "it"} ${claim.instead(first)}.`,
  );
}

interface Claim {
  wanted: string;
  /** The same, said of several. */
  words: string;
  holds(element: ElementState): boolean;
  instead(element: ElementState): string;
}

function claimOf({ is, contains, value }: Step): Claim | null {
  if (contains !== undefined) {
    const wanted = `contain ${quoted(contains)}`;
    return {
      wanted,
      words: wanted,
      holds: ({ text }) => fits(patternsOf(contains).part, text),
      instead: ({ text }) => (quoted(text) === quoted("") ? "shows no text" : `shows ${quoted(text)}`),
    };
  }
  if (value !== undefined) {
    const wanted = `have the value ${quoted(value)}`;
    return {
      wanted,
      words: wanted,
      holds: ({ values }) => (values.length > 0 ? values : [""]).some((held) => isSameValue(held, value)),
      instead: ({ values: [held] }) => (held ? `has ${quoted(held)}` : "is empty"),
    };
  }
  if (!is || is === "visible") return null;
  const isToggle = is === "checked" || is === "unchecked";
  const stateOf = ({ checked, disabled }: ElementState): string => {
    if (!isToggle) return disabled ? "disabled" : "enabled";
    return checked === null ? "not something that can be checked" : checked ? "checked" : "unchecked";
  };
  return {
    wanted: `be ${is}`,
    words: `are ${is}`,
    holds: (element) => stateOf(element) === is,
    instead: (element) => `is ${stateOf(element)}`,
  };
}

function isSameValue(held: string, wanted: string): boolean {
  const plain = (text: string): string => text.replaceAll("\u200b", "").replace(/\s+/g, " ").trim().toLowerCase();
  return plain(held) === plain(wanted);
}

function judgePath(actual: string, wanted: string): Miss | null {
  const [here, there] = [new URL(actual, ORIGIN), new URL(wanted, ORIGIN)];
  const route = ({ pathname }: URL): string => pathname.replace(/\/$/, "");
  const query = ({ searchParams }: URL): string => JSON.stringify([...searchParams].sort());
  const isSame =
    route(here) === route(there) &&
    (!there.search || query(here) === query(there)) &&
    (!there.hash || here.hash === there.hash);
  return isSame ? null : unmet(`Expected the address to be ${wanted}, but it is ${actual}.`);
}

/** The browser refuses every download, so nothing is written. The file is read where the page offered it. */
async function judgeDownload(tab: Tab, part: string): Promise<Miss | null> {
  const offered = [...(await tab.ask<Tab["watch"]["downloads"]>("downloads")), ...tab.watch.downloads];
  const named = offered.filter(({ name }) => name.toLowerCase().includes(part.toLowerCase()));
  for (const { name, url } of named) {
    const { exists, isEmpty, isPage } = await tab.ask<FetchedFile>("fetchFile", url);
    if (exists && !isEmpty && (!isPage || /\.html?$/i.test(name))) return null;
  }
  if (named[0]) return unmet(`The downloaded file ${quoted(named[0].name)} is empty or missing.`);
  const instead = offered[0] ? `the file is called ${quoted(offered[0].name)}` : "nothing was downloaded";
  return unmet(`Expected a download with ${quoted(part)} in its name, but ${instead}.`);
}

export function unmet(message: string): Miss {
  return { kind: "unmet", message };
}

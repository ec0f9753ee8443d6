import type { Step } from "../../contracts/steps.ts";
import type { PageError } from "./browser.ts";

/** One version of an app, in the browser. Each use gets a clean profile, and any number may be asked for at once. */
export interface Site {
  /** Visits the first page and every page linked from there on, at desktop and phone width. */
  survey(options: { marker: string }): Promise<Survey>;
  /** The accessibility tree of each linked page, as a first visitor finds it. */
  outline(options: { at: string }): Promise<{ path: string; tree: string }[]>;
  /** Takes the steps in order, from `/` unless the first is a `goto`, and stops at the first that fails. */
  play(steps: Step[], options: PlayOptions): Promise<Playback>;
}

// biome-ignore lint/suspicious/noEmptyInterface: filled in with the survey
export interface Survey {}

export interface PlayOptions {
  /** The time, in ISO form, at which the app's clock starts. With it, a journey gives the same result next year. */
  at: string;
  phone?: boolean;
}

export interface StepFailure {
  /** From 0. */
  step: number;
  /**
   * `missing`, `ambiguous`: its address matches no element, or several. `unmet`: the element is there but is not as
   * expected, or cannot be acted on. `crashed`: the page threw, went blank or froze.
   */
  kind: "missing" | "ambiguous" | "unmet" | "crashed";
  /** A plain sentence with what was found instead. The same on every run. */
  message: string;
}

/** How the steps went, and the page as they left it. */
export interface Playback {
  failure: StepFailure | null;
  path: string;
  /** Both are null for a page that is frozen. The screenshot is a JPEG of the viewport. */
  tree: string | null;
  screenshot: Buffer | null;
  uncaught: PageError[];
  console: { level: "error" | "warning"; text: string }[];
  /** `status` is null for a request that got no answer. */
  failedRequests: { url: string; status: number | null }[];
}

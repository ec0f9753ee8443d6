import type { Duplex } from "node:stream";

export interface Browser {
  /** Starts the browser if it is not running, or throws `browser_unavailable` with the fix. */
  start(): Promise<void>;
  /** Loads an app's first page in a fresh profile that reaches the app and public addresses, and nothing else. */
  visit(visit: Visit): Promise<PageReport>;
  close(): Promise<void>;
}

export interface Visit {
  /** Opens a stream to the app's server. */
  connect(): Duplex;
  /** The report says whether an element matches this selector. */
  marker: string;
  signal: AbortSignal;
}

export interface PageReport {
  /** `frozen`: the page stopped answering, or never finished loading. */
  state: "rendered" | "blank" | "frozen";
  hasMarker: boolean;
  uncaught: PageError[];
  console: { level: "error" | "warning"; text: string }[];
  /** The app's own pages, scripts and style sheets that its server did not deliver. */
  failedLoads: { path: string; status: number }[];
}

export interface PageError {
  message: string;
  /** The innermost frame in the app's own source. */
  file?: string;
  line?: number;
}

import type { Browser, PageReport } from "../../adapters/browser/browser.ts";
import type { Service } from "../../adapters/sandbox/sandbox.ts";
import { endOf, type Problem } from "./check.ts";

/** Every starter's placeholder page carries this. */
const STARTER_MARKER = "[data-forge-starter]";
/** Crashes that the page survives, and that only the console tells of. */
const CRASH_IN_CONSOLE = /The above error occurred in|No routes matched location|Maximum update depth exceeded/;
/** Outside addresses may fail for reasons that are not the app's, and its own are in `failedLoads`. */
const NOISE = /^Failed to load resource|^\[vite\]|^An error occurred in the </;

type AppServer = Pick<Service, "connect" | "output">;

export async function checkPage(browser: Browser, server: AppServer, signal: AbortSignal): Promise<Problem[]> {
  const report = await browser.visit({ connect: () => server.connect(), marker: STARTER_MARKER, signal });
  const crashes = [...crashesIn(report, server)];
  const logged = report.console
    .filter(({ level, text }) => level === "error" && !NOISE.test(text) && !CRASH_IN_CONSOLE.test(text))
    .map(({ text }): Problem => ({ message: `The console shows an error: ${text}`, severity: "warning" }));
  // A crash explains a blank page, so saying both would only hide the cause.
  const errors = crashes.length > 0 ? crashes : appearance(report).map((message) => ({ message }));
  return [...errors.map((problem): Problem => ({ ...problem, severity: "error" })), ...logged];
}

function* crashesIn(report: PageReport, server: AppServer): Generator<Omit<Problem, "severity">> {
  for (const { message, ...place } of report.uncaught) yield { ...place, message: `Uncaught ${message}` };
  for (const { text } of report.console) {
    if (CRASH_IN_CONSOLE.test(text)) yield { message: text.replace(/^\s+at .*\n?|%[os]/gm, "").trim() };
  }
  if (report.failedLoads.length > 0) {
    const loads = report.failedLoads.map(({ path, status }) => `${path} (${status})`).join(", ");
    const log = endOf(server.output().replace(/^\s+at .*\n?/gm, ""));
    yield { message: `The page could not load ${loads}. The dev server said:\n${log}` };
  }
}

function appearance({ state, hasMarker }: PageReport): string[] {
  if (state === "frozen") return ["The page stopped responding while it loaded. Look for a loop that never ends."];
  if (state === "blank") return ["The page is blank: nothing visible is rendered at /."];
  return hasMarker ? ["The page is still the starter's placeholder. Replace it with the app that was asked for."] : [];
}

import { once } from "node:events";
import type { AddressInfo } from "node:net";
import type { Browser as PlaywrightBrowser } from "playwright-core";
import { ForgeError } from "../../contracts/errors.ts";
import { createEgressProxy } from "../network/egress-proxy.ts";
import type { Browser, PageReport, Visit } from "./browser.ts";
import { APP_HOST, inspectPage, openPage, within } from "./inspect.ts";

export interface ChromiumOptions {
  executable: string | undefined;
  /** All that the browser sees of the environment. */
  env: Record<string, string>;
}

const OPEN_TIMEOUT_MS = 30_000;

const DISABLED_FEATURES = [
  // Each window would start renderers for a toolbar that nobody sees, at more cost than the page itself.
  "InitialWebUI,WebUIReloadButton,WebUIOmniboxPopup,WebUIOmniboxAimPopup,WebUIOmniboxFullPopup",
  // This list replaces Playwright's own, so it repeats what matters of that.
  "AvoidUnnecessaryBeforeUnloadCheckSync,DestroyProfileOnBrowserClose,HttpsUpgrades,HttpsFirstBalancedModeAutoEnable",
  "PaintHolding,LensOverlay,MediaRouter,Translate,OptimizationHints,NetworkTimeServiceQuerying,PreconnectToSearch,AimEnabled",
];

const FLAGS = [
  `--disable-features=${DISABLED_FEATURES.join()}`,
  "--disable-gpu",
  "--disable-quic",
  // Everything goes through the visit's proxy: no UDP, and no name is looked up here.
  "--force-webrtc-ip-handling-policy=disable_non_proxied_udp",
  "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
];

/** One Chromium, started on first use and again if it dies. */
export function createChromium(options: ChromiumOptions): Browser {
  let running: Promise<PlaywrightBrowser> | undefined;

  const start = (): Promise<PlaywrightBrowser> => {
    const forget = (): void => {
      running = undefined;
    };
    running ??= launch(options).then(
      (browser) => browser.on("disconnected", forget),
      (error: unknown) => {
        forget();
        throw error;
      },
    );
    return running;
  };

  return {
    start: async (): Promise<void> => void (await start()),
    visit: async (visit: Visit): Promise<PageReport> => visitThroughProxy(await start(), visit),
    close: async (): Promise<void> => (await running?.catch(() => undefined))?.close(),
  };
}

async function launch({ executable, env }: ChromiumOptions): Promise<PlaywrightBrowser> {
  if (!executable) {
    throw new ForgeError(
      "browser_unavailable",
      "Forge checks apps in Chromium, and found none. Install chromium with your package manager, or set FORGE_CHROMIUM to its path.",
    );
  }
  const { chromium } = await import("playwright-core");
  try {
    return await chromium.launch({
      executablePath: executable,
      env,
      args: FLAGS,
      // Chromium's own sandbox refuses to start as root.
      chromiumSandbox: process.getuid?.() !== 0,
      handleSIGINT: false,
      handleSIGTERM: false,
      handleSIGHUP: false,
    });
  } catch (cause) {
    const reason = cause instanceof Error ? cause.message.slice(0, 600) : cause;
    throw new ForgeError("browser_unavailable", `Chromium (${executable}) did not start: ${reason}`, { cause });
  }
}

/** The app's JavaScript runs here, outside the sandbox, so it gets the sandbox's network rules. */
async function visitThroughProxy(browser: PlaywrightBrowser, visit: Visit): Promise<PageReport> {
  const proxy = createEgressProxy({ routes: { [`${APP_HOST}:80`]: visit.connect } }).listen(0, "127.0.0.1");
  try {
    await once(proxy, "listening");
    const opening = browser.newContext({
      proxy: { server: `http://127.0.0.1:${(proxy.address() as AddressInfo).port}`, bypass: "<-loopback>" },
      viewport: { width: 1280, height: 800 },
      acceptDownloads: false,
      serviceWorkers: "block",
    });
    try {
      // Playwright puts no limit on this. Throwing has the step made again.
      const page = await within(OPEN_TIMEOUT_MS, opening.then(openPage), visit.signal);
      if (!page) throw new Error("Chromium did not open a page.");
      return await inspectPage(page, visit);
    } finally {
      // Nobody needs to wait for this, and it fails only if the browser is already gone.
      opening.then((context) => context.close()).catch(() => {});
    }
  } finally {
    proxy.close().closeAllConnections();
  }
}

import axe from "axe-core";
import { type Browser, chromium, type Page } from "playwright-core";
import { afterAll, afterEach, beforeAll, beforeEach, expect } from "vitest";
import { locateChromium } from "../../adapters/browser/locate.mjs";
import { startTestForge, type TestForge } from "../support/forge.ts";
import { type Model, type ModelRequest, type Reply, startModel } from "../support/model.ts";
import { Script } from "../support/script.ts";

export const API_KEY = "sk-test-key";

/** A real Forge for the file, and for each test a signed-in page on which nothing may throw or break the CSP. */
export function useSession({ hasKey = true, env = {} } = {}) {
  const session = { script: new Script() } as { script: Script; model: Model; forge: TestForge; page: Page };
  let browser: Browser;
  let faults: string[];

  beforeAll(async () => {
    session.model = await startModel(session.script.answer, { apiKey: API_KEY });
    session.forge = await startTestForge({ modelUrl: hasKey ? session.model.url : undefined, env });
    browser = await chromium.launch({
      executablePath: process.env.FORGE_CHROMIUM ?? locateChromium(process.env.PATH ?? ""),
    });
  });

  beforeEach(async () => {
    faults = [];
    const page = await browser.newPage({ viewport: { width: 1280, height: 800 }, reducedMotion: "reduce" });
    page.setDefaultTimeout(90_000);
    await page.goto(session.forge.signInLink);
    const { origin } = new URL(page.url());
    page.on("pageerror", (error) => error.stack?.includes(origin) && faults.push(error.stack));
    page.on("console", (entry) => /Content Security Policy/.test(entry.text()) && faults.push(entry.text()));
    session.page = page;
  });

  afterEach(async () => {
    await session.page.close();
    expect(faults).toEqual([]);
  });

  afterAll(async () => {
    await browser?.close();
    await session.forge?.stop();
    await session.model?.close();
  });

  return session;
}

export async function openProject(page: Page, id: string, search = "") {
  await page.goto(new URL(`/projects/${id}${search}`, page.url()).href);
}

export async function send(page: Page, prompt: string) {
  await page.getByRole("textbox", { name: /^(Describe your app|Message)$/ }).fill(prompt);
  await page.keyboard.press("Enter");
}

export function preview(page: Page) {
  return page.frameLocator("iframe");
}

/** A line of the script that waits, so that a test can look at a run in mid-flight. */
export function held(reply: Reply) {
  let release = () => {};
  const released = new Promise<Reply>((resolve) => {
    release = () => resolve(reply);
  });
  return { line: (_: ModelRequest) => released, release };
}

/** Serious axe violations and sideways scrolling, in both themes. The app in the frame is not Forge's to judge. */
export async function accessibilityFaults(page: Page): Promise<string[]> {
  await page.evaluate(axe.source);
  const faults: string[] = [];
  for (const colorScheme of ["dark", "light"] as const) {
    await page.emulateMedia({ colorScheme });
    const { violations } = await page.evaluate<axe.AxeResults>("axe.run({ iframes: false })");
    const serious = violations.filter(({ impact }) => impact === "serious" || impact === "critical");
    faults.push(...serious.map(({ id, nodes }) => `${colorScheme}: ${id}: ${nodes[0]?.html}`));
  }
  if (await page.evaluate(() => document.documentElement.scrollWidth > innerWidth)) faults.push("scrolls sideways");
  return faults;
}

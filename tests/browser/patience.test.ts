import { setTimeout as sleep } from "node:timers/promises";
import { chromium } from "playwright-core";
import { expect, onTestFinished, test } from "vitest";
import { Profiles } from "../../adapters/browser/profiles.ts";
import { executable } from "./support.ts";

test("an answer that is late is not a frozen page, so long as the page is there", async () => {
  const browser = await chromium.launch({ executablePath: executable });
  const profiles = new Profiles(async () => browser);
  onTestFinished(async () => {
    profiles.close();
    await browser.close();
  });
  expect(await profiles.use({}, (tab) => tab.answer(sleep(300, "late"), 20))).toBe("late");
});

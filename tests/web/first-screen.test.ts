import { expect, it } from "vitest";
import type { ModelSettings } from "../../contracts/models.ts";
import { app, done, write } from "../support/script.ts";
import { faultsAtBothWidths, KEYS, preview, send, useOwnForge } from "./session.ts";

const start = useOwnForge();

it("tells the provider from a pasted key, and offers no Ollama where none runs", async () => {
  const { page, forge } = await start({ anthropic: {} });
  const provider = page.getByRole("radio", { checked: true });
  const key = page.getByLabel("API key");
  for (const [pasted, name] of [
    [KEYS.gemini, "Gemini"],
    [KEYS.openrouter, "OpenRouter"],
    ["sk-could-be-anyones", "OpenRouter"],
    [KEYS.openai, "OpenAI"],
    [` ${KEYS.anthropic} `, "Anthropic"],
  ]) {
    await key.fill(pasted!);
    expect(await provider.locator("..").textContent()).toBe(name);
  }
  expect(await page.getByRole("link", { name: "Get a key from Anthropic" }).getAttribute("href")).toMatch(/^https:/);
  expect(await faultsAtBothWidths(page)).toEqual([]);
  expect(await page.getByText("Ollama is running").count()).toBe(0);

  await key.press("Enter");
  await page.getByRole("button", { name: /^Model: claude-/ }).waitFor();
  expect(await key.count()).toBe(0);
  expect((await forge.json<ModelSettings>("GET", "/api/models/settings")).model).toMatch(/^anthropic:/);
});

it("keeps a compatible server chosen, whoever its key looks to be from", async () => {
  const { page } = await start({});
  const server = page.getByRole("radio", { name: "OpenAI-compatible server" });
  await server.check();
  await page.getByLabel("API key").fill(KEYS.anthropic!);
  expect(await server.isChecked()).toBe(true);
  expect(await faultsAtBothWidths(page)).toEqual([]);
});

it("builds with a running Ollama after one click", async () => {
  const { page, script, ollama } = await start({ ollama: {} });
  const use = page.getByRole("button", { name: "Use qwen3-coder:30b" });
  await use.waitFor();
  expect(await faultsAtBothWidths(page)).toEqual([]);
  await use.click();
  await page.getByRole("button", { name: /^Model: qwen3-coder:30b, Local, locked/ }).waitFor();

  script.play({ calls: [write({ "src/App.tsx": app("Local") })] }, { text: done() });
  await send(page, "An app");
  await preview(page).getByText("Local").waitFor();
  await page.getByRole("button", { name: /^Done/ }).waitFor();
  await page.getByRole("button", { name: "Free, local qwen3-coder:30b" }).waitFor();
  expect(new Set(ollama.requests.map(({ model }) => model))).toEqual(new Set(["qwen3-coder:30b"]));
  expect(await faultsAtBothWidths(page)).toEqual([]);
});

it("says how to pull a model into an Ollama that has none", async () => {
  const { page } = await start({ ollama: { models: [] } });
  await page.getByText(/^ollama pull /).waitFor();
  expect(await page.getByRole("button", { name: /^Use / }).count()).toBe(0);
});

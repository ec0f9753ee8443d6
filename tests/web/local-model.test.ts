import { request } from "node:http";
import type { Page } from "playwright-core";
import { expect, it, onTestFinished } from "vitest";
import type { ModelSettings } from "../../contracts/models.ts";
import { startProvider } from "../support/model.ts";
import { serve } from "../support/model-server.ts";
import { faultsAtBothWidths, held, openSettings, send, useOwnForge } from "./session.ts";

const start = useOwnForge();
const sectionOf = (page: Page) => page.getByRole("region", { name: "Local Model" });

it("turns the local model on, locks every picker to it, and turns it off after Ollama has gone", async () => {
  const { page, forge, ollama } = await start({ openai: {}, ollama: {} }, ["openai"]);
  await openSettings(page);
  const local = sectionOf(page);
  await local.getByRole("radio", { name: /^qwen2.5-coder:1.5b/ }).check();
  await local.getByLabel("Context size").fill("16384");
  await local.getByRole("switch").click();
  await local.getByText("Nothing goes to any other provider, and nothing is charged.").waitFor();
  expect((await forge.json<ModelSettings>("GET", "/api/models/settings")).local).toMatchObject({
    on: true,
    model: "qwen2.5-coder:1.5b",
    contextTokens: 16_384,
  });
  const pickers = page.getByRole("region", { name: "Models", exact: true }).getByRole("button");
  expect(new Set(await pickers.allTextContents())).toEqual(new Set(["qwen2.5-coder:1.5b Local"]));
  await pickers.first().press("Enter");
  expect(await page.getByRole("dialog").count()).toBe(0);
  await local.getByRole("button", { name: "Reach an Ollama on another machine" }).click();
  expect(await local.textContent()).toMatch(/give the tunnel a password.*rewrite the Host header/);
  expect(await faultsAtBothWidths(page)).toEqual([]);

  await local.getByRole("radio", { name: /^qwen3-coder:30b/ }).check();
  await local.getByRole("button", { name: "Save", exact: true }).click();
  await local.getByText("Every call goes to qwen3-coder:30b.").waitFor();

  await ollama.close();
  await local.getByRole("switch", { checked: true }).click();
  await page.getByRole("button", { name: /^Default model: gpt-/ }).waitFor();
  await local.getByRole("switch", { checked: false }).click();
  expect(await local.getByRole("alert").textContent()).toContain("Ollama");
  expect(await local.getByRole("switch").isChecked()).toBe(false);
});

it("reaches an Ollama through a tunnel that asks for a password", async () => {
  const ollama = await startProvider("ollama", () => ({ text: "OK" }));
  const tunnel = await serve((incoming, response) => {
    if (incoming.headers.authorization !== `Basic ${btoa("forge:sesame")}`) return response.writeHead(401).end();
    const { method, headers } = incoming;
    return incoming.pipe(
      request(ollama.url + incoming.url, { method, headers }, (answer) =>
        answer.pipe(response.writeHead(answer.statusCode!, answer.headers)),
      ),
    );
  }, "");
  onTestFinished(async () => void (await Promise.all([tunnel.close(), ollama.close()])));
  const { page } = await start({});
  await openSettings(page);
  const local = sectionOf(page);
  await local.getByText("No Ollama answered here.").waitFor();

  await local.getByLabel("URL").fill(new URL(tunnel.url).host);
  await local.getByRole("button", { name: "Test Connection" }).click();
  await local.getByRole("alert").waitFor();
  expect(await faultsAtBothWidths(page)).toEqual([]);
  await local.getByLabel("Token or user:password").fill("forge:sesame");
  await page.keyboard.press("Enter");
  await local.getByText(`Connected to ${tunnel.url}`).waitFor();
  await local.getByRole("switch").click();
  await local.getByRole("switch", { checked: true }).waitFor();

  await page.reload();
  await local.getByRole("radio", { name: /^qwen3-coder:30b/, checked: true }).waitFor();
  expect(await local.getByLabel("URL").inputValue()).toBe(tunnel.url);
  expect(await local.getByPlaceholder("Saved").inputValue()).toBe("");

  await local.getByRole("button", { name: "Do not use the saved one" }).click();
  await local.getByRole("button", { name: "Test Connection" }).click();
  await local.getByRole("alert").waitFor();
});

it("says how to pull a model, and lists it once it is there", async () => {
  const { page } = await start({ ollama: { models: [] } });
  await openSettings(page);
  const local = sectionOf(page);
  await local.getByText(/^ollama pull /).waitFor();
  await local.getByRole("switch").click();
  expect(await local.getByRole("alert").textContent()).toContain("ollama pull");

  const stocked = await startProvider("ollama", () => ({ text: "OK" }));
  onTestFinished(() => stocked.close());
  await local.getByLabel("URL").fill(stocked.url);
  await page.keyboard.press("Enter");
  await local.getByRole("radio", { name: /^qwen3-coder:30b/, checked: true }).waitFor();
  expect(await local.getByText(/^ollama pull /).count()).toBe(0);
});

it("says that it is waiting while the model loads", async () => {
  const { page, script } = await start({ ollama: {} }, [], { quietMs: 200 });
  await page.getByRole("button", { name: "Use qwen3-coder:30b" }).click();
  await page.getByRole("button", { name: /^Model: / }).waitFor();
  script.play(held({}).line);
  await send(page, "An app");
  await page.getByRole("list", { name: "Activity" }).getByText("Waiting for qwen3-coder:30b").first().waitFor();
  await page.getByRole("status").getByText("Waiting for the model").waitFor();
  expect(await faultsAtBothWidths(page)).toEqual([]);
  await page.getByRole("button", { name: "Stop" }).click();
  await page.getByRole("button", { name: /^Stopped/ }).waitFor();
});

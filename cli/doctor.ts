import { mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import type { Sandbox } from "../adapters/sandbox/sandbox.ts";
import { endOf } from "../features/checks/check.ts";
import { type Config, loadConfig } from "../server/config.ts";
import { machineBrowser, machineSandboxes } from "../server/machine.ts";
import { e2bAccount, e2bSandboxes } from "../server/sandboxes.ts";
import { Connection } from "./connection.ts";
import { EXIT, plain } from "./output.ts";

const REGISTRY_TIMEOUT_MS = 30_000;

interface Diagnosis {
  part: string;
  ok: boolean;
  /** What was found, or what is wrong and how to fix it. */
  message: string;
}

export async function doctor({ json }: { json?: boolean }): Promise<number> {
  const config = loadConfig();
  // A folder of its own, since a running server's sandboxes are not ours to clear away.
  const scratch = await mkdtemp(join(tmpdir(), "forge-doctor-"));
  const account = e2bAccount(config);
  const sandboxes = account ? await e2bSandboxes(account) : await machineSandboxes(config, scratch);
  const where = account ? `at E2B, on the template "${account.template}"` : "isolated from this machine";
  const tests: Record<string, () => Promise<string>> = {
    sandbox: () => sandboxes.probe().then(() => `Code runs ${where}.`),
    registry: async () => testRegistry(await sandboxes.start(), account !== undefined),
    browser: () => testBrowser(config),
    data: () => testData(config),
  };

  const diagnoses: Diagnosis[] = [];
  for (const [part, test] of Object.entries(tests)) {
    if (part === "registry" && !diagnoses[0]?.ok) continue;
    const diagnosis = await test().then(
      (message) => ({ part, ok: true, message }),
      (error: Error) => ({ part, ok: false, message: error.message }),
    );
    diagnoses.push(diagnosis);
    if (!json) console.log(`${diagnosis.ok ? "✓" : "✗"} ${part.padEnd(9)}${plain(diagnosis.message)}`);
  }
  await sandboxes.close();
  await rm(scratch, { recursive: true, force: true });

  const ok = diagnoses.every((diagnosis) => diagnosis.ok);
  if (json) console.log(JSON.stringify({ ok, parts: diagnoses }, null, 2));
  return ok ? EXIT.success : EXIT.failed;
}

async function testRegistry(sandbox: Sandbox, hosted: boolean): Promise<string> {
  const { exitCode, output } = await sandbox.exec("npm view react version --fetch-retries 0", {
    timeoutMs: REGISTRY_TIMEOUT_MS,
  });
  const [registry, advice] = hosted
    ? ["the npm registry", "Check that your E2B team allows internet access."]
    : ["your npm registry", "Check the network and `npm config get registry`."];
  if (exitCode === 0) return `Sandboxes reach ${registry}.`;
  throw new Error(`Sandboxes cannot reach ${registry}. ${advice}\n${endOf(output)}`);
}

async function testBrowser(config: Config): Promise<string> {
  const browser = machineBrowser(config);
  await browser.start().finally(() => browser.close());
  return "Chromium starts.";
}

async function testData(config: Config): Promise<string> {
  const connection = new Connection(config);
  try {
    const { model } = await (await connection.api.models.settings.$get()).json();
    const about = model
      ? `The model is ${model}.`
      : "No model is set up yet: add a key in Settings, or set one such as OPENAI_API_KEY.";
    return `The database opens (${config.DATABASE_URL ? "Postgres" : config.home}). ${about}`;
  } finally {
    await connection.close();
  }
}

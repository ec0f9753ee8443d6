import { stripVTControlCharacters } from "node:util";
import { z } from "zod";
import type { Files } from "../integrity/files.ts";
import { endOf, runChecker, type SourceCheck } from "./check.ts";

const Manifest = z.object({ scripts: z.object({ test: z.string().trim().min(1) }) });

const MAX_OUTPUT_CHARS = 200_000;
/** What differs between two runs of one failure, which would make it look like two. */
const TIMING_LINE = /^\s*(?:[#ℹ] )?(?:Start at|Duration|Time:|duration_ms:?)\s/;
const TIMING = / \(\d+(?:\.\d+)? ?m?s\)$| \d+(?:\.\d+)?m?s$/;
const NOISE = /^npm (?:notice|warn)\b|A complete log of this run|\bnode:(?:internal|async_hooks)\b/;

/** The project's test command. The one that `npm init` writes, which only fails, is none. Null without a readable package.json. */
export async function testScriptOf(files: Files): Promise<string | undefined | null> {
  const [manifest] = await files.readFiles(["package.json"]);
  try {
    const script = Manifest.safeParse(JSON.parse(String(manifest?.content).trim())).data?.scripts.test;
    return script?.includes("no test specified") ? undefined : script;
  } catch {
    return null;
  }
}

export async function hasTestScript(files: Files): Promise<boolean> {
  return Boolean(await testScriptOf(files));
}

export const checkOwnTests: SourceCheck = async (context) => {
  const { exitCode, output } = await runChecker(context, ["npm", "test"], { CI: "true", NO_COLOR: "1" });
  if (exitCode === 0) return [];
  const message = `\`npm test\` failed with status ${exitCode}.\n${usefulEnd(output)}`.trim();
  return [{ message, severity: "error" }];
};

function usefulEnd(output: string): string {
  const lines = stripVTControlCharacters(output.slice(-MAX_OUTPUT_CHARS))
    .split(/\r\n?|\n/)
    .map((line) => line.trimEnd())
    .filter((line) => line && !TIMING_LINE.test(line) && !NOISE.test(line))
    .map((line) => line.replace(TIMING, "").replace(/⎯{4,}/g, "⎯"));
  return endOf(withoutPasses(lines).join("\n"));
}

/** Node's runner prints each failure where it happens, so passes after it would push it out of the end. */
function withoutPasses(lines: string[]): string[] {
  return lines.filter((line) => !/^\s*(?:ok \d+ - |# Subtest: |[✓✔] |---$|\.\.\.$|type: 'test'$)/.test(line));
}

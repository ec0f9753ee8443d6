import { readdirSync, readFileSync } from "node:fs";

/** The ids of the processes whose command line holds `text`. */
export function processesNaming(text: string): number[] {
  return readdirSync("/proc")
    .map(Number)
    .filter((pid) => {
      try {
        return readFileSync(`/proc/${pid}/cmdline`, "utf8").replaceAll("\0", " ").includes(text);
      } catch {
        return false;
      }
    });
}

/** The folders of the sandboxes that are running for this FORGE_HOME, each with its processes. */
export function sandboxesOf(home: string): Map<string, number[]> {
  const folders = readdirSync(`${home}/sandboxes`).map((name) => `${home}/sandboxes/${name}/workspace`);
  return new Map(
    folders.map((folder) => [folder, processesNaming(folder)] as const).filter(([, pids]) => pids.length > 0),
  );
}

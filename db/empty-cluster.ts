import { randomUUID } from "node:crypto";
import { existsSync } from "node:fs";
import { mkdir, readFile, rename, writeFile } from "node:fs/promises";
import { dirname } from "node:path";
import { PGlite } from "@electric-sql/pglite";
import { assetPath } from "../contracts/assets.ts";
import manifest from "../package.json" with { type: "json" };

// Creating a Postgres cluster is most of a first boot, and gives the same files each time, so it can be done ahead.

const ARCHIVE = assetPath("node_modules/.cache/forge", `pglite-${manifest.dependencies["@electric-sql/pglite"]}.tar`);

export async function saveEmptyCluster(): Promise<void> {
  if (existsSync(ARCHIVE)) return;
  const client = await PGlite.create();
  const dump = await client.dumpDataDir("none");
  await client.close();
  const draft = `${ARCHIVE}.${randomUUID()}`;
  await mkdir(dirname(draft), { recursive: true });
  await writeFile(draft, Buffer.from(await dump.arrayBuffer()), { flush: true });
  await rename(draft, ARCHIVE);
}

/** The saved cluster, for PGlite's `loadDataDir`. Without one, PGlite creates its own. */
export async function loadEmptyCluster(): Promise<Blob | undefined> {
  return existsSync(ARCHIVE) ? new Blob([await readFile(ARCHIVE)]) : undefined;
}

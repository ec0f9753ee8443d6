import { randomUUID } from "node:crypto";
import { existsSync } from "node:fs";
import { mkdir, readFile, rename, writeFile } from "node:fs/promises";
import { dirname } from "node:path";
import { PGlite } from "@electric-sql/pglite";
import { assetPath } from "../../contracts/assets.ts";
import type { Database } from "../../db/database.ts";
import { connectPglite } from "../../db/pglite.ts";
import manifest from "../../package.json" with { type: "json" };

const EMPTY_CLUSTER = assetPath(
  "node_modules/.cache/forge",
  `pglite-${manifest.dependencies["@electric-sql/pglite"]}.tar`,
);

/** Creating a cluster takes seconds, so it is done once and kept. */
async function emptyCluster() {
  if (!existsSync(EMPTY_CLUSTER)) {
    const client = await PGlite.create();
    const dump = await client.dumpDataDir("none");
    await client.close();
    const draft = `${EMPTY_CLUSTER}.${randomUUID()}`;
    await mkdir(dirname(draft), { recursive: true });
    await writeFile(draft, Buffer.from(await dump.arrayBuffer()));
    await rename(draft, EMPTY_CLUSTER);
  }
  return new Blob([await readFile(EMPTY_CLUSTER)]);
}

/** A fresh, migrated PGlite in memory. Closing it leaves nothing behind. */
export async function openTestDatabase(): Promise<Database> {
  return connectPglite({ loadDataDir: await emptyCluster() });
}

import { existsSync } from "node:fs";
import { rm, writeFile } from "node:fs/promises";
import { resolve } from "node:path";
import { setImmediate } from "node:timers/promises";
import { PGlite, type PGliteOptions } from "@electric-sql/pglite";
import { drizzle } from "drizzle-orm/pglite";
import { migrate } from "drizzle-orm/pglite/migrator";
import type { Database } from "./database.ts";
import { loadEmptyCluster } from "./empty-cluster.ts";
import { FSYNC_OPTIONS, fsyncPath, fsyncTree } from "./fsync.ts";
import { MIGRATIONS } from "./migrations.ts";

const UPKEEP_INTERVAL_MS = 10 * 60_000;

/** PGlite answers without leaving the microtask queue, so a loop of queries would starve every timer and socket. */
class YieldingPGlite extends PGlite {
  override async _runExclusiveQuery<T>(query: () => Promise<T>): Promise<T> {
    await setImmediate();
    return super._runExclusiveQuery(query);
  }
}

/** PGlite has no background workers: left alone, dead rows and the write-ahead log would grow without end. */
async function upkeep(client: PGlite): Promise<void> {
  // One that fails, on a full disk say, is made up for by the next.
  await Promise.allSettled([client.exec("vacuum analyze"), client.exec("checkpoint")]);
}

export async function connectPglite(options: PGliteOptions): Promise<Database> {
  const client = new YieldingPGlite(options);
  await client.waitReady;
  const db = drizzle({ client, casing: "snake_case" });
  try {
    await migrate(db, MIGRATIONS);
  } catch (error) {
    await client.close();
    throw error;
  }
  const timer = setInterval(upkeep, UPKEEP_INTERVAL_MS, client).unref();
  return {
    db,
    async listen(channel, onMessage): Promise<() => Promise<void>> {
      const name = `"${channel}"`;
      await client.listen(name, onMessage);
      // The function that `listen` returns loses the quotes, and so misses a name with capitals or dashes.
      return async (): Promise<void> => {
        if (client.ready) await client.unlisten(name, onMessage);
      };
    },
    async close(): Promise<void> {
      clearInterval(timer);
      await client.close();
    },
  };
}

/** Opens the embedded database under `directory`, which the caller has locked. */
export async function openPglite(directory: string): Promise<Database> {
  const dataDir = resolve(directory, "pglite");
  // Exists only during a first boot, so whatever lies beside it is half made and holds nobody's data.
  const unfinished = resolve(directory, "pglite.unfinished");
  if (existsSync(dataDir) && !existsSync(unfinished)) return connectPglite({ dataDir, ...FSYNC_OPTIONS });

  await writeFile(unfinished, "");
  fsyncPath(directory);
  await rm(dataDir, { recursive: true, force: true });
  const database = await connectPglite({ dataDir, loadDataDir: await loadEmptyCluster(), ...FSYNC_OPTIONS });
  await fsyncTree(dataDir);
  await rm(unfinished);
  fsyncPath(directory);
  return database;
}

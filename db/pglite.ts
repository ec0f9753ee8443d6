import { existsSync } from "node:fs";
import { readdir, rm, writeFile } from "node:fs/promises";
import { join, resolve } from "node:path";
import { setImmediate } from "node:timers/promises";
import { PGlite, type PGliteOptions } from "@electric-sql/pglite";
import { drizzle } from "drizzle-orm/pglite";
import { migrate } from "drizzle-orm/pglite/migrator";
import type { Database } from "./database.ts";
import { FSYNC_OPTIONS, fsyncPath } from "./fsync.ts";
import { MIGRATIONS } from "./migrations.ts";

/** PGlite answers without leaving the microtask queue, so a loop of queries would starve every timer and socket. */
class YieldingPGlite extends PGlite {
  override async _runExclusiveQuery<T>(query: () => Promise<T>): Promise<T> {
    await setImmediate();
    return super._runExclusiveQuery(query);
  }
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
  return {
    db,
    async listen(channel, onMessage): Promise<() => Promise<void>> {
      const unlisten = await client.listen(`"${channel}"`, onMessage);
      return async (): Promise<void> => {
        if (client.ready) await unlisten();
      };
    },
    close: (): Promise<void> => client.close(),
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
  const database = await connectPglite({ dataDir, ...FSYNC_OPTIONS });
  for (const name of [".", ...(await readdir(dataDir, { recursive: true }))]) fsyncPath(join(dataDir, name));
  await rm(unfinished);
  fsyncPath(directory);
  return database;
}

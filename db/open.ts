import type { Database } from "./database.ts";
import { lockDirectory } from "./lock.ts";
import { openPglite } from "./pglite.ts";
import { openPostgres } from "./postgres.ts";

/** Opens and migrates Postgres at `url`, or else the embedded database. Either way `directory` is locked until closed. */
export async function openDatabase(options: { directory: string; url?: string }): Promise<Database> {
  const lock = await lockDirectory(options.directory);
  try {
    const database = await (options.url ? openPostgres(options.url) : openPglite(options.directory));
    return { ...database, close: (): Promise<void> => database.close().finally(lock.release) };
  } catch (error) {
    await lock.release();
    throw error;
  }
}

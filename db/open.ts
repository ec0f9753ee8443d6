import { takeSafetyBackup } from "./backup/write.ts";
import type { Database, Db } from "./database.ts";
import { abandoned } from "./failure.ts";
import { lockDirectory } from "./lock.ts";
import { assertKnown, formatOf, type Migration, migrate, readMigrations } from "./migrations.ts";
import { openPglite } from "./pglite.ts";
import { noteFormat } from "./pglite-format.ts";
import { openPostgres } from "./postgres.ts";

export interface DatabaseOptions {
  directory: string;
  url?: string;
  /** Forge's own, unless given. */
  migrations?: Migration[];
}

/** Opens and migrates Postgres at `url`, or else the embedded database. Either way `directory` is locked until closed. */
export function openDatabase({ migrations = readMigrations(), ...place }: DatabaseOptions): Promise<Database> {
  return openAndPrepare({ ...place, migrations }, async (db, version) => {
    if (version === migrations.length) return;
    try {
      if (version > 0) await takeSafetyBackup(db, place.directory, "before-upgrade", migrations);
      await migrate(db, migrations);
    } catch (error) {
      throw abandoned("upgrade its database", error);
    }
  });
}

/** Does `work` on the database at whatever version it has, and closes it. */
export async function withUnmigrated<T>(
  options: DatabaseOptions,
  work: (db: Db, version: number) => Promise<T>,
): Promise<T> {
  let result: T | undefined;
  const database = await openAndPrepare(options, async (db, version) => {
    result = await work(db, version);
  });
  await database.close();
  return result as T;
}

async function openAndPrepare(
  { directory, url, migrations = readMigrations() }: DatabaseOptions,
  prepare: (db: Db, version: number) => Promise<void>,
): Promise<Database> {
  const lock = await lockDirectory(directory);
  let database: Database | undefined;
  const close = async (): Promise<void> => Promise.resolve(database?.close()).finally(lock.release);
  try {
    database = await (url ? openPostgres(url) : openPglite(directory, migrations));
    const format = await formatOf(database.db);
    assertKnown(format, migrations, "The database");
    await prepare(database.db, format.length);
    if (!url) await noteFormat(directory, await formatOf(database.db));
    return { ...database, close };
  } catch (error) {
    await close();
    throw error;
  }
}

import type { Database } from "../../db/database.ts";
import { loadEmptyCluster, saveEmptyCluster } from "../../db/empty-cluster.ts";
import { migrate, readMigrations } from "../../db/migrations.ts";
import { connectPglite } from "../../db/pglite.ts";

/** A fresh, migrated PGlite in memory. Closing it leaves nothing behind. */
export async function openTestDatabase(): Promise<Database> {
  await saveEmptyCluster();
  const database = await connectPglite({ loadDataDir: await loadEmptyCluster() });
  await migrate(database.db, readMigrations());
  return database;
}

import type { Database } from "../../db/database.ts";
import { loadEmptyCluster, saveEmptyCluster } from "../../db/empty-cluster.ts";
import { connectPglite } from "../../db/pglite.ts";

/** A fresh, migrated PGlite in memory. Closing it leaves nothing behind. */
export async function openTestDatabase(): Promise<Database> {
  await saveEmptyCluster();
  return connectPglite({ loadDataDir: await loadEmptyCluster() });
}

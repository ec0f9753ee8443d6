import { createHash, randomUUID } from "node:crypto";
import postgres from "postgres";
import type { Database } from "../../db/database.ts";
import { loadEmptyCluster, saveEmptyCluster } from "../../db/empty-cluster.ts";
import { migrate, readMigrations } from "../../db/migrations.ts";
import { connectPglite } from "../../db/pglite.ts";
import { openPostgres } from "../../db/postgres.ts";

/** When the suites are running on Postgres, the address of a database that is this FORGE_HOME's alone. */
export async function databaseUrlFor(home: string): Promise<string | undefined> {
  const server = process.env.FORGE_TEST_POSTGRES;
  if (!server) return undefined;
  const name = `test_${createHash("sha256").update(home).digest("hex").slice(0, 20)}`;
  const sql = postgres(server);
  if ((await sql`select from pg_database where datname = ${name}`).length === 0)
    await sql`create database ${sql(name)}`;
  await sql.end();
  return new URL(`/${name}`, server).href;
}

/** A fresh, migrated database: PGlite in memory, unless the suites are running on Postgres. */
export async function openTestDatabase(): Promise<Database> {
  const url = await databaseUrlFor(randomUUID());
  await saveEmptyCluster();
  const database = await (url ? openPostgres(url) : connectPglite({ loadDataDir: await loadEmptyCluster() }));
  await migrate(database.db, readMigrations());
  return database;
}

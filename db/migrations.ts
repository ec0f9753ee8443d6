import { sql } from "drizzle-orm";
import { type MigrationMeta, readMigrationFiles } from "drizzle-orm/migrator";
import { assetPath } from "../contracts/assets.ts";
import { ForgeError } from "../contracts/errors.ts";
import type { Db } from "./database.ts";
import { rowsOf } from "./rows.ts";

// Drizzle's own migrator cannot stop at a version or join a transaction, and a restore needs both. This keeps its journal.

export type Migration = MigrationMeta;

/** The migrations that some data has been through, each by its timestamp. Their number is its format version. */
export type Format = number[];

export const JOURNAL = sql`drizzle.__drizzle_migrations`;

export function readMigrations(migrationsFolder: string = assetPath("db/migrations")): Migration[] {
  return readMigrationFiles({ migrationsFolder });
}

/** Empty for a database that Forge has never used. */
export async function formatOf(db: Db): Promise<Format> {
  const journals = await rowsOf(
    db,
    sql`select 1 from pg_tables where schemaname = 'drizzle' and tablename = '__drizzle_migrations'`,
  );
  if (journals.length === 0) return [];
  const rows = await rowsOf<{ at: string }>(db, sql`select created_at::text as at from ${JOURNAL} order by id`);
  return rows.map(({ at }) => Number(at));
}

export function assertKnown(format: Format, migrations: Migration[], subject: string): void {
  if (format.every((at, index) => at === migrations[index]?.folderMillis)) return;
  throw new ForgeError(
    "data_too_new",
    `${subject} comes from a newer or different Forge: it has format version ${format.length}, with changes that this one (version ${migrations.length}) does not know. Nothing was changed. Upgrade Forge to use it.`,
  );
}

/** Makes servers that start together, restores and backups take turns, until the transaction ends. */
export async function lockFormat(tx: Db): Promise<void> {
  await tx.execute(sql`select pg_advisory_xact_lock(hashtext('forge migrations'))`);
  await tx.execute(sql`create schema if not exists drizzle`);
  await tx.execute(
    sql`create table if not exists ${JOURNAL} (id serial primary key, hash text not null, created_at bigint)`,
  );
  await tx.execute(sql`lock table ${JOURNAL} in access exclusive mode`);
}

/** Applies those of `migrations` that the database has not had. The caller holds `lockFormat`. */
export async function applyMigrations(tx: Db, migrations: Migration[]): Promise<void> {
  const format = await formatOf(tx);
  assertKnown(format, migrations, "The database");
  for (const { sql: statements, hash, folderMillis } of migrations.slice(format.length)) {
    for (const statement of statements) await tx.execute(sql.raw(statement));
    await tx.execute(sql`insert into ${JOURNAL} (hash, created_at) values (${hash}, ${folderMillis})`);
  }
}

export function migrate(db: Db, migrations: Migration[]): Promise<void> {
  return db.transaction(async (tx) => {
    await lockFormat(tx);
    await applyMigrations(tx, migrations);
  });
}

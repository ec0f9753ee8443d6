import { sql } from "drizzle-orm";
import type { Db } from "../database.ts";
import type { Migration } from "../migrations.ts";
import { rowsOf } from "../rows.ts";

export interface Column {
  name: string;
  type: string;
  /** The sequence behind an identity column. */
  sequence: string | null;
}

/** Forge's tables: all those that a migration names. Another program's, in the same database, are left alone. */
export async function listTables(db: Db, migrations: Migration[]): Promise<string[]> {
  const statements = migrations.flatMap((migration) => migration.sql).join("\n");
  const mentions = statements.matchAll(/\b(?:table(?: if not exists)?|rename to)\s+(?:"?public"?\.)?"?(\w+)/gi);
  const named = new Set([...mentions].map(([, name]) => name));
  const tables = await rowsOf<{ name: string }>(
    db,
    sql`select tablename::text as name from pg_tables where schemaname = 'public' order by tablename`,
  );
  return tables.map(({ name }) => name).filter((name) => named.has(name));
}

/** The columns that hold data of their own, which generated ones do not. */
export function listColumns(db: Db, table: string): Promise<Column[]> {
  return rowsOf(
    db,
    sql`select attname::text as name, format_type(atttypid, atttypmod) as type,
          pg_get_serial_sequence(attrelid::regclass::text, attname) as sequence
        from pg_attribute
        where attrelid = quote_ident(${table})::regclass and attnum > 0 and not attisdropped and attgenerated = ''
        order by attnum`,
  );
}

export function listForeignKeys(db: Db, table: string): Promise<{ name: string; definition: string }[]> {
  return rowsOf(
    db,
    sql`select conname::text as name, pg_get_constraintdef(oid) as definition
        from pg_constraint where contype = 'f' and conrelid = quote_ident(${table})::regclass`,
  );
}

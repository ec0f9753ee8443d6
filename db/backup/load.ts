import { type SQL, sql } from "drizzle-orm";
import { ForgeError } from "../../contracts/errors.ts";
import type { Db } from "../database.ts";
import { applyMigrations, JOURNAL, type Migration } from "../migrations.ts";
import { type Column, listColumns, listForeignKeys, listTables } from "./catalog.ts";
import { type Backup, readRecords } from "./read.ts";
import type { DumpRecord } from "./records.ts";

/** Rebuilds the tables as they were at the backup's version, fills them, and migrates. The caller holds `lockFormat`. */
export async function loadBackup(tx: Db, backup: Backup, migrations: Migration[]): Promise<void> {
  for (const table of await listTables(tx, migrations)) {
    await tx.execute(sql`drop table ${sql.identifier(table)} cascade`);
  }
  await tx.execute(sql`delete from ${JOURNAL}`);
  await applyMigrations(tx, migrations.slice(0, backup.format.length));

  const tables = await listTables(tx, migrations);
  const foreignKeys = await suspendForeignKeys(tx, tables);
  // A migration may have put in rows, which the backup has too.
  for (const table of tables) await tx.execute(sql`delete from ${sql.identifier(table)}`);
  let insert: SQL | undefined;
  for await (const record of readRecords(backup.file)) {
    if (record.type === "table") {
      insert = await beginTable(tx, record, tables.includes(record.name) ? await listColumns(tx, record.name) : []);
    } else if (record.type === "rows") {
      await tx.execute(sql`${insert} from json_array_elements(${JSON.stringify(record.rows)}::text::json) as fields`);
    }
  }
  for (const statement of foreignKeys) await tx.execute(statement);
  await applyMigrations(tx, migrations);
}

/** Lets rows arrive in any order. Returns the statements that put the keys back, and so check every row. */
async function suspendForeignKeys(tx: Db, tables: string[]): Promise<SQL[]> {
  const statements: SQL[] = [];
  for (const table of tables) {
    const alter = sql`alter table ${sql.identifier(table)}`;
    for (const { name, definition } of await listForeignKeys(tx, table)) {
      await tx.execute(sql`${alter} drop constraint ${sql.identifier(name)}`);
      statements.push(sql`${alter} add constraint ${sql.identifier(name)} ${sql.raw(definition)}`);
    }
  }
  return statements;
}

/** Sets the table's sequences, and returns the start of a statement that inserts `fields`. Types never come from the file. */
async function beginTable(tx: Db, table: Extract<DumpRecord, { type: "table" }>, known: Column[]): Promise<SQL> {
  const values: SQL[] = [];
  for (const [index, name] of table.columns.entries()) {
    const column = known.find((candidate) => candidate.name === name);
    if (!column) {
      throw new ForgeError(
        "invalid_request",
        `The backup has a column, ${table.name}.${name}, that Forge did not make. Nothing was changed. Drop it from the original database and back up again.`,
      );
    }
    values.push(sql.raw(`(fields ->> ${index})::${column.type}`));
    const last = table.sequences[name];
    if (last) await tx.execute(sql`select setval(${column.sequence}::text::regclass, ${last}::text::bigint)`);
  }
  const names = table.columns.map((name) => sql.identifier(name));
  return sql`insert into ${sql.identifier(table.name)} (${sql.join(names, sql`, `)}) overriding system value
             select ${sql.join(values, sql`, `)}`;
}

import { type SQL, sql } from "drizzle-orm";
import type { Db } from "../database.ts";
import { formatOf, JOURNAL, type Migration, readMigrations } from "../migrations.ts";
import { rowsOf } from "../rows.ts";
import { type Column, listColumns, listTables } from "./catalog.ts";
import type { DumpRecord } from "./records.ts";

const BATCH_BYTES = 1024 * 1024;
const ROWS_PER_FETCH = 2000;
/** The embedded database answers nothing else during a dump, so a reader that stalls is dropped. */
const STALL_MS = 30_000;

/** The whole database as of one moment, read no faster than the stream is. */
export function dumpDatabase(db: Db, migrations: Migration[] = readMigrations()): ReadableStream<Uint8Array> {
  let fail: (reason: unknown) => void;
  const { readable, writable } = new TransformStream<Uint8Array, Uint8Array>({
    start(controller): void {
      fail = (reason): void => controller.error(reason);
    },
  });
  const writer = writable.getWriter();
  const write = async (record: DumpRecord): Promise<void> => {
    const timer = setTimeout(() => fail(new Error("The backup's reader stopped reading.")), STALL_MS);
    await writer.write(Buffer.from(`${JSON.stringify(record)}\n`)).finally(() => clearTimeout(timer));
  };
  db.transaction(
    async (tx) => {
      for await (const record of records(tx, migrations)) await write(record);
    },
    { isolationLevel: "repeatable read", accessMode: "read only" },
  )
    .then(() => writer.close())
    .catch((error: unknown) => fail(error));
  return readable;
}

async function* records(tx: Db, migrations: Migration[]): AsyncGenerator<DumpRecord> {
  // Before the first query fixes the snapshot, so that no migration can come between the two.
  await tx.execute(sql`lock table ${JOURNAL} in access share mode`);
  await tx.execute(sql`set local datestyle = 'ISO'`);
  await tx.execute(sql`set local timezone = 'UTC'`);
  yield { type: "format", migrations: await formatOf(tx) };
  let count = 0;
  for (const name of await listTables(tx, migrations)) {
    const columns = await listColumns(tx, name);
    const sequences = await lastValues(tx, columns);
    yield { type: "table", name, columns: columns.map((column) => column.name), sequences };
    const values = sql.join(columns.map(asText), sql`, `);
    for await (const places of batches(tx, name, columns)) {
      const rows = await rowsOf<{ row: string }>(
        tx,
        sql`select to_json(array[${values}])::text as row from ${sql.identifier(name)}
            where ctid = any(${`{"${places.join('","')}"}`}::text::tid[])`,
      );
      count += rows.length;
      yield { type: "rows", rows: rows.map(({ row }) => JSON.parse(row)) };
    }
  }
  yield { type: "end", rows: count };
}

function asText({ name }: Column): SQL {
  return sql`${sql.identifier(name)}::text`;
}

async function lastValues(tx: Db, columns: Column[]): Promise<Record<string, string>> {
  const values: Record<string, string> = {};
  for (const { name, sequence } of columns) {
    if (!sequence) continue;
    const [row] = await rowsOf<{ last: string }>(
      tx,
      sql`select last_value::text as last from ${sql.raw(sequence)} where is_called`,
    );
    if (row) values[name] = row.last;
  }
  return values;
}

/** The places of a table's rows, grouped by size: a row may be a few bytes or a 25 MB file. */
async function* batches(tx: Db, table: string, columns: Column[]): AsyncGenerator<string[]> {
  const sizes = columns.map(
    (column) =>
      sql`coalesce(octet_length(${column.type === "bytea" ? sql.identifier(column.name) : asText(column)}), 0)`,
  );
  await tx.execute(
    sql`declare places no scroll cursor for
        select ctid::text as place, ${sql.join(sizes, sql` + `)} as size from ${sql.identifier(table)}`,
  );
  for (;;) {
    const rows = await rowsOf<{ place: string; size: number }>(tx, sql.raw(`fetch ${ROWS_PER_FETCH} from places`));
    if (rows.length === 0) break;
    let batch: string[] = [];
    let bytes = 0;
    for (const { place, size } of rows) {
      batch.push(place);
      bytes += size;
      if (bytes < BATCH_BYTES) continue;
      yield batch;
      [batch, bytes] = [[], 0];
    }
    if (batch.length > 0) yield batch;
  }
  await tx.execute(sql`close places`);
}

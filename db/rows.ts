import type { SQL } from "drizzle-orm";
import type { Db } from "./database.ts";

/** The rows of a hand-written query, which the two drivers wrap differently. */
export async function rowsOf<Row>(db: Db, query: SQL): Promise<Row[]> {
  const result = (await db.execute(query)) as Row[] | { rows: Row[] };
  return Array.isArray(result) ? result : result.rows;
}

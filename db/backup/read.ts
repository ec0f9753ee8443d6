import { createReadStream } from "node:fs";
import { pipeline } from "node:stream";
import { createGunzip } from "node:zlib";
import { z } from "zod";
import { ForgeError } from "../../contracts/errors.ts";
import type { Format } from "../migrations.ts";
import { DumpRecord } from "./records.ts";

// A backup file is a cover line and a dump, in gzip, whose checksum covers both.

const NEWLINE = 0x0a;
const MAX_COVER_BYTES = 64 * 1024;
/** Several times the largest row, which is a 25 MB file in hexadecimal. */
const MAX_LINE_BYTES = 256 * 1024 * 1024;

/** The version of the file's own layout, apart from that of the data in it. */
export const LAYOUT = 1;

const Cover = z.object({ forgeBackup: z.number(), createdAt: z.string(), masterKey: z.string().nullable() });
export type Cover = z.infer<typeof Cover>;

export interface Backup extends Cover {
  file: string;
  format: Format;
  /** How many rows each table has. */
  rows: Record<string, number>;
}

/** Reads the file to its end, and says what it holds or what is wrong with it. */
export async function inspectBackup(file: string): Promise<Backup> {
  const cover = await readCover(file);
  const backup: Backup = { ...cover, file, format: [], rows: {} };
  let table = "";
  for await (const record of readRecords(file)) {
    if (record.type === "format") backup.format = record.migrations;
    if (record.type === "table") table = record.name;
    if (record.type === "rows") backup.rows[table] = (backup.rows[table] ?? 0) + record.rows.length;
  }
  return backup;
}

async function readCover(file: string): Promise<Cover> {
  let first: unknown;
  try {
    for await (const line of lines(file, MAX_COVER_BYTES)) {
      first = JSON.parse(line);
      break;
    }
  } catch (error) {
    const { code, message } = error as NodeJS.ErrnoException;
    if (code && message !== "incorrect header check") throw unreadable(file, error);
  }
  const layout = Cover.pick({ forgeBackup: true }).safeParse(first).data?.forgeBackup;
  if (layout !== undefined && layout > LAYOUT) {
    throw new ForgeError("data_too_new", `${file} comes from a newer Forge. Upgrade Forge to restore it.`);
  }
  const cover = Cover.safeParse(first).data;
  if (cover) return cover;
  throw new ForgeError("invalid_request", `${file} is not a Forge backup. Name a file that \`forge backup\` wrote.`);
}

/** Ends without an error only if the file was whole. */
export async function* readRecords(file: string): AsyncGenerator<DumpRecord> {
  let last: DumpRecord | undefined;
  let [index, rows] = [0, 0];
  try {
    for await (const line of lines(file, MAX_LINE_BYTES)) {
      if (index++ === 0) continue;
      const first = last === undefined;
      last = DumpRecord.parse(JSON.parse(line));
      if (first !== (last.type === "format")) throw new Error("Out of order.");
      if (last.type === "rows") rows += last.rows.length;
      yield last;
    }
  } catch (error) {
    throw unreadable(file, error);
  }
  if (last?.type !== "end" || last.rows !== rows) throw unreadable(file, { code: "Z_BUF_ERROR" });
}

async function* lines(file: string, maxBytes: number): AsyncGenerator<string> {
  let pieces: Buffer[] = [];
  let bytes = 0;
  // A failure of either stream reaches the loop.
  for await (let chunk of pipeline(createReadStream(file), createGunzip(), () => {}) as AsyncIterable<Buffer>) {
    for (let end = chunk.indexOf(NEWLINE); end >= 0; end = chunk.indexOf(NEWLINE)) {
      yield Buffer.concat([...pieces, chunk.subarray(0, end)]).toString();
      [pieces, bytes, chunk] = [[], 0, chunk.subarray(end + 1)];
    }
    pieces.push(chunk);
    bytes += chunk.length;
    if (bytes > maxBytes) throw new Error("A line is too long.");
  }
}

function unreadable(file: string, error: unknown): ForgeError {
  const { code, syscall } = error as NodeJS.ErrnoException;
  if (syscall) return new ForgeError("invalid_request", `Could not read ${file} (${code}). Check the path.`);
  const cause = code === "Z_BUF_ERROR" ? "is cut short: its end is missing" : "is damaged: it is not as it was written";
  return new ForgeError("invalid_request", `${file} ${cause}. Nothing was changed. Use another copy of the backup.`);
}

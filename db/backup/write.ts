import { randomUUID } from "node:crypto";
import { createWriteStream, existsSync } from "node:fs";
import { mkdir, readdir, readFile, realpath, rename, rm, writeFile } from "node:fs/promises";
import { basename, dirname, join } from "node:path";
import { pipeline } from "node:stream/promises";
import { constants, createGzip } from "node:zlib";
import { asDiskFull } from "../../contracts/disk-full.ts";
import { ForgeError } from "../../contracts/errors.ts";
import type { Db } from "../database.ts";
import { fsyncPath } from "../fsync.ts";
import type { Migration } from "../migrations.ts";
import { dumpDatabase } from "./dump.ts";
import { type Backup, type Cover, inspectBackup, LAYOUT } from "./read.ts";

const SAFETY_BACKUPS_KEPT = 3;

type Dump = ReadableStream<Uint8Array>;

/** Names that sort by age. */
export function backupName(prefix: string): string {
  return `${prefix}-${new Date().toISOString().replace(/[-:.]/g, "")}.forge.gz`;
}

/** Writes a dump and `home`'s master key to a new, private file, which gets its name only once it has been read back. */
export async function writeBackup(file: string, home: string, dump: () => Dump | Promise<Dump>): Promise<Backup> {
  if (existsSync(file)) throw unwritable(file, { code: "EEXIST" });
  const keyFile = join(home, "master.key");
  const masterKey = existsSync(keyFile) ? (await readFile(keyFile, "utf8")).trim() : null;
  const cover: Cover = { forgeBackup: LAYOUT, createdAt: new Date().toISOString(), masterKey };
  async function* contents(): AsyncGenerator<string | Uint8Array> {
    yield `${JSON.stringify(cover)}\n`;
    yield* (await dump()) as unknown as AsyncIterable<Uint8Array>;
  }

  const partial = `${file}.${randomUUID().slice(0, 8)}.partial`;
  try {
    await writeFile(partial, "", { flag: "wx", mode: 0o600 });
    await pipeline(
      contents,
      createGzip({ level: constants.Z_BEST_SPEED }),
      createWriteStream(partial, { flush: true }),
    );
    const backup = await inspectBackup(partial);
    // Claims the name, since a rename alone would replace a file that has appeared meanwhile.
    await writeFile(file, "", { flag: "wx", mode: 0o600 });
    await rename(partial, file);
    fsyncPath(dirname(file));
    return { ...backup, file };
  } catch (error) {
    await rm(partial, { force: true }).catch(() => {});
    throw (error as NodeJS.ErrnoException).syscall ? unwritable(file, error) : error;
  }
}

function unwritable(file: string, error: unknown): ForgeError {
  if (asDiskFull(error)) {
    return new ForgeError("disk_full", `There is no room for the backup ${file}. Free some space, then try again.`);
  }
  const { code } = error as NodeJS.ErrnoException;
  const problem =
    code === "EEXIST" ? "exists already. Choose another name" : `cannot be written (${code}). Check its folder`;
  return new ForgeError("invalid_request", `${file} ${problem}.`);
}

/**
 * Backs up into `home`/backups ahead of a change to all the data, and keeps the last few for each occasion.
 * `spare` is a backup that is about to be restored, however old.
 */
export async function takeSafetyBackup(
  db: Db,
  home: string,
  occasion: "before-upgrade" | "before-restore",
  migrations: Migration[],
  spare?: string,
): Promise<string> {
  const folder = join(home, "backups");
  await mkdir(folder, { recursive: true, mode: 0o700 });
  const { file } = await writeBackup(join(folder, backupName(occasion)), home, () => dumpDatabase(db, migrations));
  const earlier = (await readdir(folder)).filter((name) => name.startsWith(occasion) && join(folder, name) !== file);
  const whole = earlier.filter((name) => !name.endsWith(".partial")).sort();
  const kept = [...whole.slice(1 - SAFETY_BACKUPS_KEPT), spare && basename(await realpath(spare))];
  for (const name of earlier) if (!kept.includes(name)) await rm(join(folder, name));
  return file;
}

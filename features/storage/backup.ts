import { ForgeError } from "../../contracts/errors.ts";
import { dumpDatabase } from "../../db/backup/dump.ts";
import type { Backup } from "../../db/backup/read.ts";
import { writeBackup } from "../../db/backup/write.ts";
import { type DatabaseOptions, withUnmigrated } from "../../db/open.ts";
import { hasPglite } from "../../db/pglite.ts";
import type { Forge } from "../forge.ts";

/** Every owner's data, without the master key. */
export function dumpRunning({ db }: Forge): ReadableStream<Uint8Array> {
  return dumpDatabase(db);
}

/** Backs up a Forge that is not running. It starts no run and migrates nothing. */
export async function backUpStopped(source: DatabaseOptions, file: string): Promise<Backup> {
  const nothing = new ForgeError(
    "not_found",
    `There is no Forge data in ${source.url ? "that Postgres database" : source.directory}. Check FORGE_HOME and DATABASE_URL.`,
  );
  if (!source.url && !hasPglite(source.directory)) throw nothing;
  return withUnmigrated(source, (db, version) => {
    if (version === 0) throw nothing;
    return writeBackup(file, source.directory, () => dumpDatabase(db, source.migrations));
  });
}

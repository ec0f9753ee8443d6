import { createHash } from "node:crypto";
import fs from "node:fs";
import { join } from "node:path";
import { sql } from "drizzle-orm";
import { describe, expect, it, onTestFinished } from "vitest";
import { assetPath } from "../../contracts/assets.ts";
import { inspectBackup } from "../../db/backup/read.ts";
import { readMigrations } from "../../db/migrations.ts";
import { type DatabaseOptions, openDatabase, withUnmigrated } from "../../db/open.ts";
import { rowsOf } from "../../db/rows.ts";
import { users } from "../../db/schema/users.ts";
import { backUpStopped } from "../../features/storage/backup.ts";
import { restoreBackup } from "../../features/storage/restore.ts";
import { scratchFolder } from "../db/child.ts";
import { postgresAvailable, startPostgres } from "../support/postgres.ts";

const CURRENT = readMigrations().length;
const NICKNAMES = [
  `CREATE TABLE "nicknames" ("user_id" text REFERENCES users, "tags" text[] DEFAULT '{a,"b c"}')`,
  "INSERT INTO nicknames SELECT id FROM users",
];
const masterKey = async () => "ab".repeat(32);

/** The migrations of a Forge that has one more. */
async function nextVersion(statements: string[]) {
  const folder = await scratchFolder();
  fs.cpSync(assetPath("db/migrations"), folder, { recursive: true });
  const journal = JSON.parse(fs.readFileSync(join(folder, "meta/_journal.json"), "utf8"));
  journal.entries.push({ tag: "next", when: journal.entries.at(-1).when + 1 });
  fs.writeFileSync(join(folder, "meta/_journal.json"), JSON.stringify(journal));
  fs.writeFileSync(join(folder, "next.sql"), statements.join("--> statement-breakpoint"));
  return readMigrations(folder);
}

async function placeWithData(driver: string): Promise<DatabaseOptions> {
  const postgres = driver === "Postgres" ? await startPostgres() : undefined;
  onTestFinished(() => postgres?.stop());
  const place = { directory: await scratchFolder(), url: postgres?.url };
  const { db, close } = await openDatabase(place);
  await db.insert(users).values({ id: "ada" });
  await close();
  return place;
}

function fingerprint(folder: string) {
  const hash = createHash("sha1");
  for (const name of fs.readdirSync(folder, { recursive: true, encoding: "utf8" }).sort()) {
    const stats = fs.statSync(join(folder, name));
    hash.update(`${name} ${stats.size} ${stats.mtimeMs}`);
  }
  return hash.digest("hex");
}

describe.each(postgresAvailable ? ["PGlite", "Postgres"] : ["PGlite"])("on %s", (driver) => {
  it("migrates only after a backup, keeps the last few, and undoes a migration that fails", async () => {
    const place = await placeWithData(driver);
    const backups = join(place.directory, "backups");
    expect(fs.existsSync(backups)).toBe(false);
    const migrations = await nextVersion(NICKNAMES);

    fs.writeFileSync(backups, "a file in the folder's way");
    await expect(openDatabase({ ...place, migrations })).rejects.toThrow(/could not upgrade.*backups/);
    fs.rmSync(backups);
    const broken = await nextVersion([...NICKNAMES, "SELECT 1 / 0"]);
    await expect(openDatabase({ ...place, migrations: broken })).rejects.toThrow(/division by zero/);
    expect(await withUnmigrated(place, async (_, version) => version)).toBe(CURRENT);

    for (const name of ["before-upgrade-1", "before-upgrade-2", "mine"]) fs.writeFileSync(join(backups, name), "");
    await (await openDatabase({ ...place, migrations })).close();
    const names = fs.readdirSync(backups).sort();
    expect(names).toEqual(["before-upgrade-2", expect.any(String), expect.any(String), "mine"]);
    const backup = await inspectBackup(join(backups, names[2]!));
    expect([backup.format.length, backup.rows]).toEqual([CURRENT, { users: 1 }]);
  });

  it("restores an older backup and a table it has never heard of, and refuses what is newer", async () => {
    const place = await placeWithData(driver);
    const [older, newer] = ["older", "newer"].map((name) => join(place.directory, name)) as [string, string];
    await backUpStopped(place, older);
    const next = { ...place, migrations: await nextVersion(NICKNAMES), masterKey };
    await restoreBackup(older, next);
    expect((await backUpStopped(next, newer)).rows).toEqual({ users: 1, nicknames: 1 });
    await restoreBackup(newer, next);
    const query = sql`select user_id, tags::text from nicknames`;
    expect(await withUnmigrated(next, (db) => rowsOf(db, query))).toEqual([{ user_id: "ada", tags: '{a,"b c"}' }]);

    const before = fingerprint(place.directory);
    const tooNew = { code: "data_too_new" };
    await expect(openDatabase(place)).rejects.toMatchObject(tooNew);
    await expect(restoreBackup(older, { ...place, masterKey })).rejects.toMatchObject(tooNew);
    expect(fingerprint(place.directory)).toBe(before);
    const directory = await scratchFolder();
    await expect(restoreBackup(newer, { directory, masterKey })).rejects.toMatchObject(tooNew);
    expect(fs.readdirSync(directory)).toEqual([]);
  });
});

it("refuses the folder of another Postgres version without touching it", async () => {
  const { directory } = await placeWithData("PGlite");
  fs.writeFileSync(join(directory, "pglite/PG_VERSION"), "99\n");
  const before = fingerprint(directory);
  await expect(openDatabase({ directory })).rejects.toMatchObject({
    code: "data_too_new",
    message: expect.stringContaining("Postgres 99"),
  });
  expect(fingerprint(directory)).toBe(before);
});

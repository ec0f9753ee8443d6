import { execFileSync, spawnSync } from "node:child_process";
import { randomBytes } from "node:crypto";
import fs from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { sql } from "drizzle-orm";
import { expect, onTestFinished, test } from "vitest";
import { asDiskFull } from "../../contracts/disk-full.ts";
import { openDatabase } from "../../db/open.ts";
import { users } from "../../db/schema/users.ts";
import { scratchFolder } from "../db/child.ts";
import { forge as command, serve } from "../support/cli.ts";
import { openTestDatabase } from "../support/database.ts";
import { startModel } from "../support/model.ts";
import { app, done, Script, write } from "../support/script.ts";
import { gate } from "../support/suite.ts";
import { surveyProject } from "./survey.ts";

/** Tried in a mount namespace of its own, which takes the same privilege and leaves nothing behind. */
const canMount = spawnSync("unshare", ["--mount", "mount", "-t", "tmpfs", "tmpfs", tmpdir()]).status === 0;

async function smallDisk(megabytes: number) {
  const folder = await scratchFolder();
  execFileSync("mount", ["-t", "tmpfs", "-o", `size=${megabytes}m`, "tmpfs", folder]);
  onTestFinished(() => void execFileSync("umount", ["--lazy", folder]));
  const filler = join(folder, "filler");
  function fill() {
    const block = Buffer.alloc(1024 * 1024);
    expect(() => {
      for (;;) fs.appendFileSync(filler, block);
    }).toThrow(/ENOSPC/);
  }
  return { folder, fill, free: () => fs.rmSync(filler) };
}

test.runIf(canMount)("a disk that fills in mid-step fails the run clearly, and loses nothing", async () => {
  const disk = await smallDisk(220);
  const script = new Script();
  const model = await startModel(script.answer);
  onTestFinished(() => model.close());
  const start = async () => {
    const server = await serve(disk.folder, { OPENAI_BASE_URL: model.url, OPENAI_API_KEY: "sk-test-key" });
    const kill = async () => void (server.child.kill("SIGKILL") && (await server.ended));
    onTestFinished(kill);
    return { forge: server.client, kill };
  };
  const { forge, kill } = await start();
  script.play({ calls: [write({ "src/App.tsx": app("Earlier") })], text: done() });
  const { project, run: first } = await forge.build("An app");
  expect(first.status).toBe("succeeded");
  const before = await surveyProject(forge, project.id);

  const thinking = gate();
  script.play(
    { calls: [write({ "src/App.tsx": app("Later") })] },
    thinking.hold({ calls: [write({ "notes.txt": randomBytes(40_000).toString("base64") })] }),
  );
  const { id } = await forge.message(project.id, "Change it");
  await thinking.reached;
  disk.fill();
  // Like a runaway log, it takes whatever space comes free.
  const greed = setInterval(disk.fill, 20);
  onTestFinished(() => clearInterval(greed));
  thinking.open();
  expect(await forge.finished(id)).toMatchObject({ status: "failed", error: { code: "disk_full" }, draftHeld: true });
  expect((await surveyProject(forge, project.id)).files).toEqual(before.files);
  expect((await forge.put(project.id, "more.txt", "more")).status).toBe(507);
  expect((await forge.send("POST", `/api/runs/${id}/resume`)).status).toBe(507);
  expect((await command(disk.folder, ["backup", "--json"]).ended).stdout).toContain("disk_full");
  expect((await command(disk.folder, ["backup", join(await scratchFolder(), "elsewhere")]).ended).status).toBe(0);

  await kill();
  clearInterval(greed);
  disk.free();
  const { forge: again } = await start();
  const after = await surveyProject(again, project.id);
  expect([after.files, after.runs[0]]).toEqual([before.files, before.runs[0]]);
  script.play();
  await again.json("POST", `/api/runs/${id}/resume`);
  expect((await again.finished(id)).status).toBe("succeeded");
  expect(await again.file(project.id, "src/App.tsx")).toBe(app("Later"));
});

test.runIf(canMount)(
  "the embedded database refuses writes before its reserve is gone, and goes on reading",
  async () => {
    const disk = await smallDisk(120);
    const first = await openDatabase({ directory: disk.folder });
    const { db } = first;
    await db.execute(sql`create table filling (content bytea)`);
    const insert = (bytes: number) =>
      db.execute(sql`insert into filling values (${randomBytes(bytes)})`).then(
        () => "stored",
        (error) => asDiskFull(error)?.code ?? error,
      );
    disk.fill();
    expect(await insert(5_000_000)).toBe("disk_full");
    let stored = 0;
    while ((await insert(200_000)) === "stored") stored += 1;
    expect(stored).toBeGreaterThan(10);
    expect(await insert(1)).toBe("disk_full");
    expect(await db.$count(sql`filling`)).toBe(stored);

    disk.free();
    expect(await insert(200_000)).toBe("stored");
    disk.fill();
    await first.close();
    disk.free();
    const second = await openDatabase({ directory: disk.folder });
    onTestFinished(second.close);
    expect(await second.db.$count(sql`filling`, sql`length(content || content) = 400000`)).toBe(stored + 1);
  },
);

test("Postgres's own report of a full disk is recognised, and a user's words are not", async () => {
  const { db, close } = await openTestDatabase();
  onTestFinished(close);
  const full = await db.execute(sql`do $$ begin raise disk_full; end $$`).catch((error) => error);
  expect(asDiskFull(full)?.code).toBe("disk_full");
  const twice = [{ id: "No space left on device" }, { id: "No space left on device" }];
  await expect(db.insert(users).values(twice)).rejects.toSatisfy((error) => asDiskFull(error) === undefined);
});

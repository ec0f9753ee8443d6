import { symlink } from "node:fs/promises";
import { join } from "node:path";
import { expect, it } from "vitest";
import { lockDirectory } from "../../db/lock.ts";
import { scratchFolder, startChild } from "./child.ts";

const HOLD_LOCK = new URL("fixtures/hold-lock.ts", import.meta.url);
const IN_USE = { code: "data_in_use" };

it("refuses a second holder, under any name for the folder, until the first lets go", async () => {
  const root = await scratchFolder();
  const folder = join(root, "deep ".repeat(40), "déjà".repeat(30));
  const lock = await lockDirectory(folder);
  await symlink(folder, join(root, "alias"));
  await expect(lockDirectory(folder)).rejects.toMatchObject(IN_USE);
  await expect(lockDirectory(join(root, "alias"))).rejects.toMatchObject(IN_USE);
  await lock.release();

  const next = await lockDirectory(folder);
  await lock.release();
  await expect(lockDirectory(folder)).rejects.toMatchObject(IN_USE);
  await next.release();
});

it("goes to one of several racing processes, and is freed when that one is killed", async () => {
  const folder = await scratchFolder();
  const children = [1, 2, 3].map(() => startChild(HOLD_LOCK, folder));
  await expect.poll(() => children.flatMap(({ lines }) => lines).length).toBe(3);
  expect(children.flatMap(({ lines }) => lines).sort()).toEqual(["data_in_use", "data_in_use", "locked"]);
  await expect(lockDirectory(folder)).rejects.toMatchObject(IN_USE);

  await children.find(({ lines }) => lines.includes("locked"))!.kill();
  await (await lockDirectory(folder)).release();
});

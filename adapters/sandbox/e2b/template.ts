import { mkdir, mkdtemp, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { BuildError, Template } from "e2b";
import { ForgeError } from "../../../contracts/errors.ts";
import { connectionTo, type E2bAccount, unavailable } from "./account.ts";
import { type Equipment, installLine, programsFor, under } from "./equip.ts";
import { FORGE_DIR } from "./layout.ts";

/** Enough for the dev server, the type checker and a production build side by side. */
const SIZE = { cpuCount: 2, memoryMB: 2048 };

/** Builds the account's template at E2B: Debian, Node, and the equipment's packages with warm caches. */
export async function buildTemplate(
  account: E2bAccount,
  equipment: Equipment,
  onLog: (line: string) => void,
): Promise<void> {
  const context = await mkdtemp(join(tmpdir(), "forge-template-"));
  try {
    const files = [...(await programsFor(equipment)), ...under("starter", equipment.starter)];
    for (const { path, content } of under(join(context, "forge"), files)) {
      await mkdir(dirname(path), { recursive: true });
      await writeFile(path, content);
    }
    const template = Template({ fileContextPath: context })
      .fromNodeImage("22-bookworm")
      .copy("forge", FORGE_DIR, { user: "root" })
      .runCmd(installLine(equipment), { user: "root" });
    const onBuildLogs = ({ message }: { message: string }): void => onLog(message);
    await Template.build(template, account.template, { ...connectionTo(account), ...SIZE, onBuildLogs });
  } catch (error) {
    if (!(error instanceof BuildError)) throw unavailable(account, error);
    throw new ForgeError("install_failed", `E2B could not build the template: ${error.message}`);
  } finally {
    await rm(context, { recursive: true, force: true });
  }
}

import { describe, expect, it } from "vitest";
import type { Limits } from "../../adapters/sandbox/limits.ts";
import { localProvider } from "./local-provider.ts";

const SIZE = { cols: 80, rows: 24 };
const PATIENT = { timeout: 15_000 };

async function openTerminal(limits: Partial<Limits> = {}) {
  const sandbox = await localProvider({ limits }).start();
  const terminal = await sandbox.terminal(SIZE);
  let screen = "";
  terminal.stream.on("data", (chunk) => {
    screen += chunk;
  });
  return { sandbox, terminal, screen: () => screen };
}

describe("a local terminal", () => {
  it("opens on its prompt, and settles on the last of many sizes", async () => {
    const { terminal, screen } = await openTerminal();
    await expect.poll(screen, PATIENT).toContain("/workspace/app $ ");
    expect(screen()).not.toContain("/dev/pts");
    await Promise.all([90, 100, 110].map((cols) => terminal.resize({ cols, rows: 30 })));
    await expect(terminal.resize({ cols: 0, rows: 1.5 })).rejects.toMatchObject({ code: "invalid_request" });
    terminal.stream.write("stty size; sleep 30 & exit\r");
    await expect.poll(() => terminal.stream.readableEnded, PATIENT).toBe(true);
    expect(screen()).toContain("30 110");
  });

  it("is ended at a limit, and says which", async () => {
    const { terminal, screen } = await openTerminal({ processes: 25 });
    terminal.stream.write("for i in $(seq 40); do sleep 30 & done\r");
    await expect.poll(screen, PATIENT).toContain("over the processes limit");
  });

  it("closes while its output is unread and its input is backed up", async () => {
    const sandbox = await localProvider().start();
    const terminal = await sandbox.terminal(SIZE);
    terminal.stream.write("(setsid sleep 30 &); yes\r");
    await expect.poll(() => terminal.stream.readableLength, PATIENT).toBeGreaterThan(10_000);
    terminal.stream.write("x\n".repeat(500_000));
    await terminal.close();
    expect((await sandbox.exec("grep -lxE 'sleep|yes|script' /proc/[0-9]*/comm")).output).toBe("");
  });
});

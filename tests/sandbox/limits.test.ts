import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { OutputBuffer } from "../../adapters/sandbox/output.ts";
import { localProvider } from "./local-provider.ts";

const MIB = 1024 * 1024;
const SERVER = ["node", "-e", "net.createServer().listen(process.env.PORT)"];
const hold = (megabytes: number) =>
  `node -e 'globalThis.a = Buffer.alloc(${megabytes * MIB}, 1); setTimeout(() => {}, 30000)'`;

describe("a sandbox's limits", () => {
  it("end a command at the default time", async () => {
    const sandbox = await localProvider({ limits: { timeoutMs: 300 } }).start();
    expect((await sandbox.exec("sleep 30")).stopped).toBe("time");
  });

  it.each([
    ["memory", "one process", hold(300)],
    ["memory", "several processes", `for i in 1 2 3 4; do ${hold(70)} & done; wait`],
    ["memory", "a daemon", `(setsid ${hold(300)} &); sleep 30`],
    ["processes", "children", "for i in $(seq 40); do sleep 30 & done; wait"],
    ["processes", "daemons", "for i in $(seq 40); do (setsid sleep 30 &); done; sleep 30"],
    ["output", "one stream", "head -c 20000000 /dev/zero; sleep 30"],
  ])("end a command for %s used by %s, and spare its neighbour", async (reason, _, command) => {
    const sandbox = await localProvider({
      limits: { memoryBytes: 250 * MIB, processes: 25, outputBytes: MIB },
    }).start();
    const neighbour = await sandbox.serve(SERVER);
    expect(await sandbox.exec(command)).toMatchObject({ stopped: reason, exitCode: 137 });
    expect(neighbour.running).toBe(true);
    expect((await sandbox.exec("grep -lx sleep /proc/[0-9]*/comm")).output).toBe("");
  });

  it("end a server, and say so in its output", async () => {
    const sandbox = await localProvider({ limits: { memoryBytes: 200 * MIB } }).start();
    const service = await sandbox.serve(hold(300));
    expect(service.running).toBe(false);
    expect(service.output()).toContain("memory limit");
  });

  it.each([
    ["memory", hold(300)],
    ["processes", "for i in $(seq 40); do sleep 30 & done; wait"],
  ])("end a server that was quiet and then takes too much %s", async (reason, command) => {
    const sandbox = await localProvider({ limits: { memoryBytes: 250 * MIB, processes: 25 } }).start();
    const service = await sandbox.serve(`node -e '${SERVER[2]}' & sleep 1; ${command}`);
    await expect.poll(() => service.output(), { timeout: 15_000 }).toContain(`${reason} limit`);
  });

  it("do not count address space that is only reserved", async () => {
    const sandbox = await localProvider({ limits: { memoryBytes: 200 * MIB } }).start();
    const reserve = "globalThis.a = new WebAssembly.Memory({ initial: 16384 }); setTimeout(() => {}, 600)";
    expect(await sandbox.exec(["node", "-e", reserve])).toMatchObject({ exitCode: 0, stopped: null });
  });

  it("refuse to read a file that is too large", async () => {
    const sandbox = await localProvider({ limits: { fileBytes: 10 } }).start();
    await sandbox.exec("seq 100 >big");
    await expect(sandbox.readFile("big")).rejects.toMatchObject({ code: "too_large" });
  });

  it("keep the same start and end of output however it arrives", () => {
    const chunks = fc.array(fc.stringMatching(/^[a-z]{0,30}$/));
    fc.assert(
      fc.property(chunks, fc.nat(20), fc.nat(20), (parts, head, tail) => {
        const output = new OutputBuffer(head, tail);
        for (const part of parts) output.add(Buffer.from(part));
        const all = parts.join("");
        const missing = all.length - head - tail;
        const cut = `${all.slice(0, head)}\n[${missing} bytes left out]\n${all.slice(all.length - tail)}`;
        expect(output.text()).toBe(missing > 0 ? cut : all);
      }),
      { seed: 1 },
    );
  });
});

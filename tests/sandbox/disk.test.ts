import { mkdirSync, readdirSync, utimesSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, it } from "vitest";
import { markUsed, sweepBeside } from "../../features/workspaces/package-cache.ts";
import { localProvider, temporaryFolder } from "./local-provider.ts";

const MIB = 1024 * 1024;
const limits = { diskBytes: 20 * MIB };
const write = (megabytes: number, path: string) => `head -c ${megabytes * MIB} /dev/urandom >${path}`;

describe("a sandbox's disk limit", () => {
  it("counts every folder together, then ends the sandbox and frees its space", async () => {
    const directory = temporaryFolder();
    const sandbox = await localProvider({ directory, limits }).start();
    const writes = ["a", "../a", "~/a", "/tmp/a", "/dev/shm/a", "/run/forge/a"].map((path) => write(4, path));
    const result = await sandbox.exec(`echo writing; ${writes.join("; ")}; sleep 20`);
    expect(result).toEqual({ stopped: "disk", exitCode: 137, output: "writing\n" });
    expect(sandbox.alive).toBe(false);
    await expect.poll(() => readdirSync(directory), { timeout: 10_000 }).toEqual([]);
  });

  it("catches a command that is over before anyone looks, in a kept folder too", async () => {
    const sandbox = await localProvider({ limits }).start({ keepIn: temporaryFolder() });
    expect((await sandbox.exec("for name in a b c d; do fallocate -l 15M $name; done")).stopped).toBe("disk");
    expect(sandbox.alive).toBe(false);
  });

  it("refuses a single file that is far larger", async () => {
    const sandbox = await localProvider({ limits }).start();
    expect((await sandbox.exec("fallocate -l 100M a; stat -c %s a")).output).toMatch(/size limit exceeded.*\n0\n$/s);
  });

  it("counts deleted files that are held open, and keeps the sandbox once they are let go", async () => {
    const sandbox = await localProvider({ limits }).start();
    const command = `exec 3>a 4>b; rm a b; ${write(15, "&3")}; ${write(15, "&4")}; sleep 20`;
    expect((await sandbox.exec(command)).stopped).toBe("disk");
    expect(await sandbox.exec("echo hi")).toMatchObject({ output: "hi\n", stopped: null });
  });

  it("ends a server that writes too much, and spares another sandbox", async () => {
    const provider = localProvider({ limits });
    const [writer, neighbour] = await Promise.all([provider.start(), provider.start()]);
    const server = await neighbour.serve(["node", "-e", "net.createServer().listen(process.env.PORT)"]);
    const service = await writer.serve(`${write(15, "a")}; ${write(15, "b")}; sleep 20`);
    expect(service.output()).toContain("disk limit");
    const churn = `for i in 1 2 3; do ${write(15, "a")}; sleep 0.3; rm a; done`;
    expect(await neighbour.exec(churn)).toMatchObject({ exitCode: 0, stopped: null });
    expect(server.running).toBe(true);
  });

  it("stops a command within its limit when the disk is running out", async () => {
    const sandbox = await localProvider({ limits: { diskReserveBytes: Number.MAX_SAFE_INTEGER } }).start();
    const result = await sandbox.exec("for i in $(seq 10); do fallocate -l 50M $i; sleep 0.2; done");
    expect(result.stopped).toBe("disk");
  });
});

describe("the shared package cache", () => {
  it("loses interrupted and outdated installs, and keeps what another Forge may need", async () => {
    const cache = temporaryFolder();
    const install = (digit: string) => `react-linux-x64-${digit.repeat(16)}`;
    const hoursOld = {
      [install("0")]: 1000,
      [`${install("0")}.partial-active`]: 0.1,
      [install("1")]: 24,
      [install("2")]: 1000,
      "someone-elses-0123456789abcdef": 1000,
    };
    const leftovers = { [install("3")]: 1000, [`${install("0")}.partial-killed`]: 1 };
    for (const [name, hours] of Object.entries({ ...hoursOld, ...leftovers })) {
      const time = new Date(Date.now() - hours * 3_600_000);
      mkdirSync(join(cache, name, "node_modules"), { recursive: true });
      utimesSync(join(cache, name), time, time);
    }
    await markUsed(join(cache, install("2")));
    await sweepBeside(join(cache, install("0")));
    expect(readdirSync(cache).sort()).toEqual(Object.keys(hoursOld).sort());
  });
});

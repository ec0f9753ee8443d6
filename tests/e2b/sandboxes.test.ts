import { afterAll, afterEach, beforeAll, describe, expect, it, onTestFinished } from "vitest";
import type { E2bAccount } from "../../adapters/sandbox/e2b/account.ts";
import { createE2bSandboxes } from "../../adapters/sandbox/e2b/e2b.ts";
import type { Equipment } from "../../adapters/sandbox/e2b/equip.ts";
import { RELAY_PORT } from "../../adapters/sandbox/e2b/layout.ts";
import { buildTemplate } from "../../adapters/sandbox/e2b/template.ts";
import { type StandIn, startE2b } from "./stand-in/e2b.ts";

const LOST = { code: "sandbox_lost" };
const WEB_SERVER = ["node", "-e", "http.createServer((q, r) => r.end('private')).listen(process.env.PORT)"];

let e2b: StandIn;
beforeAll(async () => {
  e2b = await startE2b();
});
afterEach(() => void Object.assign(e2b.plan, { maxRunning: 20, privateTraffic: true, answersRenewals: true }));
afterAll(() => e2b.close());

function open(account: Partial<E2bAccount> = {}, termMs?: number) {
  const sandboxes = createE2bSandboxes({ ...e2b.account, ...account }, termMs);
  onTestFinished(() => sandboxes.close());
  return sandboxes;
}

function running() {
  const [sandbox, ...others] = e2b.inState("running");
  if (!sandbox || others.length > 0) throw new Error("Exactly one sandbox should be running.");
  return sandbox;
}

/** A starter that needs no registry. Each install of it leaves a mark of its own. */
function equipment(key: string, { tool = "1", install = "echo $$-$(date +%N) >mark" } = {}): Equipment {
  const file = (path: string, content: unknown) => ({ path, content: Buffer.from(JSON.stringify(content)) });
  return {
    key,
    tools: [file("tool", tool)],
    starter: [
      file("package.json", { scripts: { postinstall: install } }),
      file("package-lock.json", { lockfileVersion: 3, packages: { "": {} } }),
    ],
    warmUp: ["bash", "-c", "pwd >node_modules/cache"],
  };
}

describe("a template", () => {
  const read = async (given: Equipment) => {
    const sandbox = await open({ template: "built" }).start({ equipment: given });
    const { output } = await sandbox.exec("cd /opt/forge; cat packages/{mark,warmed/node_modules/cache} tools/tool");
    await sandbox.stop();
    return output.split("\n");
  };
  beforeAll(() => buildTemplate({ ...e2b.account, template: "built" }, equipment("a"), () => {}));

  it("spares the install while its packages are current, and never supplies stale tools", async () => {
    const [mark, ...rest] = await read(equipment("a"));
    expect(rest).toEqual(["/workspace/app", '"1"']);
    expect(await read(equipment("a", { tool: "2" }))).toEqual([mark, "/workspace/app", '"2"']);
    expect(await read(equipment("b", { install: "echo newer >mark" }))).toEqual(["newer", "/workspace/app", '"1"']);
  });

  it("gives shared folders that commands cannot change", async () => {
    const sandbox = await open({ template: "built" }).start({ equipment: equipment("a") });
    for (const name of ["packages", "tools"]) {
      expect((await sandbox.exec(["ls", sandbox.sharedDir(name)])).exitCode).toBe(0);
      expect((await sandbox.exec(["touch", `${sandbox.sharedDir(name)}/x`])).exitCode).toBe(1);
    }
  });

  it("reports an install that fails, and leaves no sandbox", async () => {
    const starting = open().start({ equipment: equipment("c", { install: "echo no luck >&2; false" }) });
    await expect(starting).rejects.toMatchObject({
      code: "install_failed",
      message: expect.stringContaining("no luck"),
    });
    expect(e2b.inState("running")).toEqual([]);
  });
});

describe("a sandbox's life", () => {
  it("is extended while it is held, and runs out once renewals stop arriving", async () => {
    const sandbox = await open({}, 3000).start();
    const hosted = running();
    await expect.poll(() => hosted.renewals).toBeGreaterThan(4);
    expect((await sandbox.exec("true")).exitCode).toBe(0);
    e2b.plan.answersRenewals = false;
    await expect(sandbox.exec("sleep 999")).rejects.toMatchObject(LOST);
    expect([hosted.state, sandbox.alive]).toEqual(["gone", false]);
  });

  it("is found to be over by the next call after it expired", async () => {
    const sandboxes = open();
    const [first, second] = await Promise.all([sandboxes.start(), sandboxes.start()]);
    await Promise.all(e2b.inState("running").map((hosted) => hosted.kill()));
    await expect(first.exec("true")).rejects.toMatchObject(LOST);
    await expect(second.readFile("a")).rejects.toMatchObject(LOST);
  });

  it("is paused, outlasts its process, and is taken up by another with its files", async () => {
    const first = open();
    const sandbox = await first.start();
    await sandbox.exec("echo kept >note");
    await sandbox.serve(WEB_SERVER);
    const parked = await sandbox.park?.();
    await sandbox.stop();
    await first.close();
    expect([sandbox.alive, e2b.inState("paused").length]).toEqual([false, 1]);
    expect(String(await (await open().start({ parked })).readFile("note"))).toBe("kept\n");
    expect(e2b.inState("paused")).toEqual([]);
  });

  it.each(["gone", "from another version"])("starts afresh when the parked one is %s", async (fate) => {
    const sandboxes = open();
    const sandbox = await sandboxes.start();
    await sandbox.exec("touch note");
    const name = (await sandbox.park?.()) ?? "";
    if (fate === "gone") await sandboxes.discard(name);
    const fresh = await sandboxes.start({ parked: fate === "gone" ? name : `${name}0` });
    await expect(fresh.readFile("note")).rejects.toMatchObject({ code: "not_found" });
    expect(e2b.inState("paused")).toEqual([]);
  });

  it("ends when Forge closes, even one that is still starting", async () => {
    const sandboxes = open();
    await sandboxes.start();
    const starting = expect(sandboxes.start()).rejects.toMatchObject(LOST);
    await sandboxes.close();
    await starting;
    expect(e2b.inState("running")).toEqual([]);
  });
});

it("a command that floods its output is ended, and its sandbox lives on", async () => {
  const sandbox = await open().start();
  expect((await sandbox.exec("yes; sleep 999")).stopped).toBe("output");
  expect((await sandbox.exec("echo fine")).output).toBe("fine\n");
});

describe("privacy", () => {
  it("a sandbox's ports are refused without its traffic token", async () => {
    const { port } = await (await open().start()).serve(WEB_SERVER);
    const { id, trafficToken } = running();
    const get = (port: number, token = "") =>
      fetch(e2b.account.sandboxUrl, {
        headers: { "e2b-sandbox-id": id, "e2b-sandbox-port": String(port), "e2b-traffic-access-token": token },
      });
    const refused = await Promise.all([get(port), get(port, "wrong"), get(RELAY_PORT)]);
    expect(refused.map(({ status }) => status)).toEqual([403, 403, 403]);
    expect(await (await get(port, trafficToken ?? "")).text()).toBe("private");
  });

  it("a deployment that leaves ports public is not used", async () => {
    e2b.plan.privateTraffic = false;
    await expect(open().start()).rejects.toThrow("does not keep a sandbox's ports private");
    expect(e2b.inState("running")).toEqual([]);
  });

  it("no key or token is in a command's environment or in Forge's files there", async () => {
    const { output } = await (await open().start()).exec("env; grep -r '' /opt/forge");
    expect(output).toContain("HOME=/home/user");
    for (const secret of [e2b.account.apiKey, running().trafficToken, running().envdToken]) {
      expect(output).not.toContain(secret);
    }
  });
});

describe("an account that cannot be used says how to fix it", () => {
  const failure = async (account: Partial<E2bAccount>) => {
    const error = await open(account)
      .probe()
      .catch((error) => error);
    expect(error).toMatchObject({ code: "sandbox_unavailable" });
    return error.message;
  };

  it("for a wrong key, which it never repeats", async () => {
    expect(await failure({ apiKey: "e2b_wrong" })).toContain("Set E2B_API_KEY");
    expect(await failure({ apiKey: "e2b_split\nin_two" })).not.toContain("e2b_split");
  });

  it("for a template that is not built", async () => {
    expect(await failure({ template: "missing" })).toContain("forge e2b-template");
  });

  it("for a full plan", async () => {
    e2b.plan.maxRunning = 0;
    expect(await failure({})).toContain("FORGE_MAX_SANDBOXES");
  });

  it("for an API that does not answer", async () => {
    const stopped = await startE2b();
    await stopped.close();
    expect(await failure(stopped.account)).toContain("Check the network");
  });
});

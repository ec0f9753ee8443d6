import { execFileSync } from "node:child_process";
import { randomUUID } from "node:crypto";
import { cpSync, mkdirSync, mkdtempSync } from "node:fs";
import { join } from "node:path";
import { Hono } from "hono";
import { bootMachine, type Image, type Machine } from "./machine.ts";

interface Step {
  type: "COPY" | "RUN";
  args: string[];
  filesHash?: string;
}

/** Runs a step as root, and resolves to its output if it failed. */
type Run = (machine: Machine, line: string) => Promise<string | null>;

/** E2B's template builds. The steps really run, though on this machine's programs whatever image is named. */
export function buildRoutes(folder: string, templates: Map<string, Image>, run: Run) {
  const uploads = new Map<string, Buffer>();
  const builds = new Map<string, { name: string; status: string; reason?: { message: string } }>();

  async function build(name: string, steps: Step[]) {
    const machine = await bootMachine({});
    try {
      for (const { type, args, filesHash = "" } of steps) {
        const [source = "", target = ""] = args;
        if (type === "RUN") {
          const failure = target === "root" ? await run(machine, source) : "permission denied";
          if (failure !== null) return { status: "error", reason: { message: failure } };
        } else {
          const unpacked = mkdtempSync(join(folder, "upload-"));
          execFileSync("tar", ["-xzf", "-", "--no-same-owner", "-C", unpacked], { input: uploads.get(filesHash) });
          cpSync(join(unpacked, source), join(machine.root, target), { recursive: true });
        }
      }
      const opt = join(folder, randomUUID());
      mkdirSync(opt);
      cpSync(join(machine.root, "opt"), opt, { recursive: true, verbatimSymlinks: true });
      templates.set(name, { opt });
      return { status: "ready" };
    } finally {
      await machine.destroy();
    }
  }

  return new Hono()
    .post("/v3/templates", async (c) => {
      const { name } = await c.req.json();
      const buildID = randomUUID();
      builds.set(buildID, { name, status: "waiting" });
      return c.json({ templateID: name, buildID, tags: [] }, 202);
    })
    .get("/templates/:id/files/:hash", (c) => {
      const hash = c.req.param("hash");
      return c.json({ present: uploads.has(hash), url: new URL(`/storage/${hash}`, c.req.url) }, 201);
    })
    .put("/storage/:hash", async (c) => {
      uploads.set(c.req.param("hash"), Buffer.from(await c.req.arrayBuffer()));
      return c.body(null, 200);
    })
    .post("/v2/templates/:id/builds/:build", async (c) => {
      const record = builds.get(c.req.param("build"));
      const { fromImage, steps } = await c.req.json();
      if (!record || !fromImage) return c.json({ code: 400, message: "Unknown build, or no base image" }, 400);
      void build(record.name, steps).then((outcome) => Object.assign(record, outcome));
      return c.body(null, 202);
    })
    .get("/templates/:id/builds/:build/status", (c) =>
      c.json({ ...builds.get(c.req.param("build")), logs: [], logEntries: [] }),
    );
}

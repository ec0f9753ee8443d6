import { once } from "node:events";
import { type IncomingMessage, request } from "node:http";
import { text } from "node:stream/consumers";
import { beforeAll, expect, test } from "vitest";
import type { Project } from "../../contracts/projects.ts";
import { app, done, write } from "../support/script.ts";
import { useForge } from "../support/suite.ts";

// Three projects and room for one sandbox, so at least two are always asleep.
const suite = useForge({ FORGE_MAX_SANDBOXES: "1" });
const NAMES = ["Apple", "Lemon", "Mango"];
const projects: Project[] = [];

/** A dev server that echoes at /echo for as long as its client goes on, and answers any upgrade at /awake with 200. */
const CONFIG = `import tailwindcss from "@tailwindcss/vite";
import react from "@vitejs/plugin-react";
import { defineConfig, type Plugin } from "vite";

const probes: Plugin = {
  name: "probes",
  configureServer(server) {
    server.middlewares.use("/echo", (request, response) => void request.pipe(response));
    server.httpServer?.on("upgrade", (request, socket) => {
      if (request.url === "/awake") socket.end("HTTP/1.1 200 OK\\r\\nConnection: close\\r\\n\\r\\n");
    });
  },
};

export default defineConfig({ plugins: [react(), tailwindcss(), probes], resolve: { alias: { "@": "/src" } } });
`;

beforeAll(async () => {
  for (const name of NAMES) {
    suite.script.play({ calls: [write({ "src/App.tsx": app(name), "vite.config.ts": CONFIG })], text: done() });
    const { project, run } = await suite.forge.build(name);
    expect(run).toMatchObject({ status: "succeeded", findings: [] });
    projects.push(project);
  }
});

const hostOf = (project: Project) => new URL(project.previewUrl!).host;

/** The name that the project's preview shows, or else the status of its answer. */
async function shown(project: Project) {
  const { status, text } = await suite.forge.preview(project, "/src/App.tsx");
  return NAMES.find((name) => text.includes(name)) ?? status;
}

/** An upgrade never wakes a sandbox. */
async function takesRequests(project: Project) {
  const headers = { host: hostOf(project), connection: "upgrade", upgrade: "websocket" };
  return (await suite.forge.raw("/awake", headers)).status === 200;
}

/** An answer that has begun, and lasts until `finish`. */
async function beginAnswer(project: Project) {
  const outgoing = request(`${suite.forge.url}/echo`, { method: "POST", headers: { host: hostOf(project) } });
  outgoing.on("error", () => {}).write("begun");
  const [response] = (await once(outgoing, "response")) as [IncomingMessage];
  return { body: text(response).catch(() => "cut off"), finish: () => outgoing.end(" and finished") };
}

test("previews that wait for the same place each get their answer", async () => {
  expect(await Promise.all(projects.map(shown))).toEqual(NAMES);
});

test("a sandbox that makes room finishes the answers under way, and wakes again for later requests", async () => {
  const [apple, lemon] = projects as [Project, Project];
  const answer = await beginAnswer(apple);
  expect(await takesRequests(apple)).toBe(true);
  const rival = shown(lemon);
  await expect.poll(() => takesRequests(apple)).toBe(false);
  const later = shown(apple);
  answer.finish();

  expect(await answer.body).toBe("begun and finished");
  expect(await Promise.all([rival, later])).toEqual(["Lemon", "Apple"]);
});

test("an answer that never ends does not keep its sandbox's place", async () => {
  const [apple, lemon] = projects as [Project, Project];
  const answer = await beginAnswer(apple);
  expect(await shown(lemon)).toBe("Lemon");
  expect(await answer.body).toBe("cut off");
});

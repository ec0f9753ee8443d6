import { setTimeout as sleep } from "node:timers/promises";
import type { RunEvent } from "../../contracts/events.ts";
import type { FileInfo } from "../../contracts/projects.ts";
import type { Client } from "../support/forge.ts";
import type { ModelRequest, Reply } from "../support/model.ts";
import { app, call, done, type Journey, testing, write } from "../support/script.ts";

/** Long enough for a kill to find a call in flight. */
const THINKING_MS = 150;

const GREETING: Journey = { text: "It says that it is well.", steps: [{ do: "expect", text: "Alive and well" }] };

/** A build with a journey and a repair round, in which no tool call gives the same files if it is made twice. */
export async function answer(request: ModelRequest): Promise<Reply> {
  const { role, task, turn } = request;
  await sleep(THINKING_MS);
  if (role === "namer") return { text: "An App That Outlives Its Server" };
  if (role === "tester") return testing([GREETING])(request);
  if (role === "reviewer") return { calls: [call("report", { problems: [], pretend: ["It only greets."] })] };
  if (task === "R-001") {
    return {
      calls: [call("editFile", { path: "src/count.ts", oldText: '"one"', newText: "1" })],
      text: done("Mended."),
    };
  }
  if (turn > 0) return { text: done("Built.") };
  return {
    text: "Writing.",
    calls: [
      write({ "src/App.tsx": app("Alive"), "src/count.ts": 'export const count: number = "one";\n' }),
      call("terminal", { command: "echo once >> log.txt && sleep 0.2 && mv README.md NOTES.md" }),
      call("editFile", { path: "src/App.tsx", oldText: "Alive", newText: "Alive and well" }),
    ],
  };
}

/** All that a user can see of a finished build, less its times and ids. Two builds of the scenario must agree on it. */
export async function outcomeOf(client: Client, runId: string) {
  const { projectId, status, summary, changedFiles, findings, proof } = await client.run(runId);
  await client.until(async () => (await client.events(runId)).some(({ type }) => type === "project.named"));
  const events = await client.events(runId);
  const { files } = await client.json<{ files: FileInfo[] }>("GET", `/api/projects/${projectId}/files`);
  return {
    status,
    summary,
    changedFiles,
    findings,
    proof: {
      ...proof,
      criteria: proof.criteria.map(({ screenshot, ...rest }) => ({ ...rest, seen: screenshot !== null })),
    },
    files,
    name: (await client.project(projectId)).name,
    gapless: events.every(({ seq }, index) => seq === index + 1),
    // The namer, the tester and the checks run side by side, so their order is not fixed.
    events: events.map(describe).sort(),
  };
}

function describe({ seq: _, at: __, ...event }: RunEvent): string {
  return JSON.stringify(
    event.type === "check.finished" ? [event.round, event.result.check, event.result.status] : event,
  );
}

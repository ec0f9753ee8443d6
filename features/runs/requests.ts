import { ForgeError } from "../../contracts/errors.ts";
import type { Run } from "../../contracts/runs.ts";
import type { Db } from "../../db/database.ts";
import type { ProjectRow } from "../../db/schema/projects.ts";
import { runs } from "../../db/schema/runs.ts";
import { getExample } from "../examples/examples.ts";
import type { Forge } from "../forge.ts";
import { newId } from "../ids.ts";
import { nameFromPrompt } from "../projects/names.ts";
import { getProject, insertProject } from "../projects/projects.ts";
import { lockProject } from "../revisions/write.ts";
import { DEFAULT_STACK } from "../stacks/stacks.ts";
import { logEvent, type RunRef } from "./events.ts";
import { getRun, getRunRow, updateRun } from "./runs.ts";

// Each request is stored in one transaction with the event that starts its work, so neither exists without the other.

export const RUN_REQUESTED = "forge/run.requested";
export const PROJECT_CREATED = "forge/project.created";

export interface Started {
  project: ProjectRow;
  run: Run;
}

export async function startProject(forge: Forge, ownerId: string, prompt: string): Promise<Started> {
  await requireModel(forge, ownerId);
  await requireMachine(forge);
  return forge.db.transaction(async (tx) => {
    const project = await insertProject(tx, ownerId, nameFromPrompt(prompt), DEFAULT_STACK);
    const run = await insertRun(forge, tx, project, { prompt });
    await forge.outbox.send(tx, { name: PROJECT_CREATED, data: { run } });
    return { project, run: await getRun(tx, ownerId, run.id) };
  });
}

export async function startExample(forge: Forge, ownerId: string, exampleId: string): Promise<Started> {
  const { id, name, prompt } = await getExample(exampleId);
  await requireMachine(forge);
  return forge.db.transaction(async (tx) => {
    const project = await insertProject(tx, ownerId, name, DEFAULT_STACK);
    const run = await insertRun(forge, tx, project, { prompt, example: id });
    return { project, run: await getRun(tx, ownerId, run.id) };
  });
}

export async function sendMessage(forge: Forge, ownerId: string, projectId: string, prompt: string): Promise<Run> {
  const project = await getProject(forge.db, ownerId, projectId);
  await requireModel(forge, ownerId);
  await requireMachine(forge);
  const run = await forge.db.transaction(async (tx) =>
    insertRun(forge, tx, await lockProject(tx, project.id), { prompt }),
  );
  return getRun(forge.db, ownerId, run.id);
}

/** Queues a failed or cancelled run again. It goes on from the work that it had done. */
export async function resumeRun(forge: Forge, ownerId: string, runId: string): Promise<Run> {
  const { projectId, example } = await getRunRow(forge.db, ownerId, runId);
  if (!example) await requireModel(forge, ownerId);
  await requireMachine(forge);
  return forge.db.transaction(async (tx) => {
    await lockProject(tx, projectId);
    const { status, attempt } = await getRunRow(tx, ownerId, runId);
    if (status !== "failed" && status !== "cancelled" && status !== "waiting") {
      throw new ForgeError("conflict", `This run is ${status}, so there is nothing to continue.`);
    }
    const run = { id: runId, projectId, ownerId, attempt: attempt + 1 };
    await updateRun(tx, runId, {
      status: "queued",
      attempt: run.attempt,
      executionId: null,
      cancelRequested: false,
      error: null,
      startedAt: null,
      finishedAt: null,
    });
    await enqueue(forge, tx, run);
    return getRun(tx, ownerId, runId);
  });
}

async function insertRun(
  forge: Forge,
  tx: Db,
  project: ProjectRow,
  request: { prompt: string; example?: string },
): Promise<RunRef> {
  const run = { id: newId("run"), projectId: project.id, ownerId: project.ownerId, attempt: 1 };
  await tx.insert(runs).values({ ...run, ...request });
  await enqueue(forge, tx, run);
  return run;
}

async function enqueue({ outbox }: Forge, tx: Db, run: RunRef): Promise<void> {
  await logEvent(tx, run, "queued", { type: "run.queued" });
  await outbox.send(tx, { name: RUN_REQUESTED, data: { run } });
}

async function requireModel({ gateway }: Forge, ownerId: string): Promise<void> {
  if ((await gateway.status(ownerId)).source === null) {
    throw new ForgeError(
      "model_not_configured",
      "No model is set up. Add a key on Forge's home page, or set OPENAI_API_KEY.",
    );
  }
}

/** An app that could be neither run nor checked is not worth paying a model for. */
async function requireMachine({ workspaces, browser }: Forge): Promise<void> {
  await workspaces.probe();
  await browser.start();
}

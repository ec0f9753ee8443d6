import { and, eq } from "drizzle-orm";
import { ForgeError } from "../../contracts/errors.ts";
import type { Run } from "../../contracts/runs.ts";
import type { Db } from "../../db/database.ts";
import type { ProjectRow } from "../../db/schema/projects.ts";
import { type RunRow, runs } from "../../db/schema/runs.ts";
import { getExample } from "../examples/examples.ts";
import type { Forge } from "../forge.ts";
import { newId } from "../ids.ts";
import { nameFromPrompt } from "../projects/names.ts";
import { getProject, insertProject } from "../projects/projects.ts";
import { hashOf } from "../revisions/tree.ts";
import { DEFAULT_STACK } from "../stacks/stacks.ts";
import { logEvent, type RunRef } from "./events.ts";
import { dispatch, lockQueue } from "./queue.ts";
import { getRun, getRunRow, updateRun } from "./runs.ts";

export const PROJECT_CREATED = "forge/project.created";

/** Who is asking, and the key that makes asking twice the same as asking once. */
export interface Caller {
  ownerId: string;
  idempotencyKey?: string;
}

export interface Started {
  project: ProjectRow;
  run: Run;
}

interface Request {
  prompt: string;
  example?: string;
  /** An existing project's id, or a new one's name. */
  target: { id: string } | { name: string };
}

export function startProject(forge: Forge, caller: Caller, prompt: string): Promise<Started> {
  return submit(forge, caller, { prompt, target: { name: nameFromPrompt(prompt) } });
}

export async function startExample(forge: Forge, caller: Caller, exampleId: string): Promise<Started> {
  const { id, name, prompt } = await getExample(exampleId);
  return submit(forge, caller, { prompt, example: id, target: { name } });
}

export async function sendMessage(forge: Forge, caller: Caller, projectId: string, prompt: string): Promise<Run> {
  const { id } = await getProject(forge.db, caller.ownerId, projectId);
  return (await submit(forge, caller, { prompt, target: { id } })).run;
}

/** Stores the request in one transaction with the events that start its work, so neither exists without the other. */
async function submit(forge: Forge, { ownerId, idempotencyKey }: Caller, request: Request): Promise<Started> {
  const { prompt, example, target } = request;
  await requireReady(forge, ownerId, example === undefined);
  const requestHash = hashOf(JSON.stringify([prompt, example, "id" in target && target.id]));

  return forge.db.transaction(async (tx) => {
    await lockQueue(tx);
    let run: RunRef | undefined = await earlierRun(tx, ownerId, idempotencyKey, requestHash);
    if (!run) {
      const isNew = "name" in target;
      const project = await (isNew
        ? insertProject(tx, ownerId, target.name, DEFAULT_STACK)
        : getProject(tx, ownerId, target.id));
      run = { id: newId("run"), projectId: project.id, ownerId, attempt: 1 };
      await tx.insert(runs).values({ ...run, prompt, example, idempotencyKey, requestHash });
      await logEvent(tx, run, "queued", { type: "run.queued" });
      await dispatch(forge, tx);
      if (isNew && !example) await forge.outbox.send(tx, { name: PROJECT_CREATED, data: { run } });
    }
    return { project: await getProject(tx, ownerId, run.projectId), run: await getRun(tx, ownerId, run.id) };
  });
}

async function earlierRun(
  tx: Db,
  ownerId: string,
  key: string | undefined,
  requestHash: string,
): Promise<RunRow | undefined> {
  if (key === undefined) return undefined;
  const [run] = await tx
    .select()
    .from(runs)
    .where(and(eq(runs.ownerId, ownerId), eq(runs.idempotencyKey, key)));
  if (run && run.requestHash !== requestHash) {
    throw new ForgeError(
      "conflict",
      "This Idempotency-Key was used for a different request. Send a new key with each new request.",
    );
  }
  return run;
}

/** Queues a failed or cancelled run again. It goes on from the work that it had done. */
export async function resumeRun(forge: Forge, ownerId: string, runId: string): Promise<Run> {
  await requireReady(forge, ownerId, (await getRunRow(forge.db, ownerId, runId)).example === null);
  return forge.db.transaction(async (tx) => {
    await lockQueue(tx);
    const row = await getRunRow(tx, ownerId, runId);
    if (row.status !== "failed" && row.status !== "cancelled" && row.status !== "waiting") {
      throw new ForgeError("conflict", `This run is ${row.status}, so there is nothing to continue.`);
    }
    await updateRun(tx, runId, {
      warnings: row.warnings.filter(({ check }) => check === "namer"),
    });
    await queueAgain(tx, row);
    await dispatch(forge, tx);
    return getRun(tx, ownerId, runId);
  });
}

/** Begins the run's next attempt. */
export async function queueAgain(tx: Db, { id, projectId, ownerId, attempt }: RunRef): Promise<RunRef> {
  const run = { id, projectId, ownerId, attempt: attempt + 1 };
  await updateRun(tx, id, {
    status: "queued",
    attempt: run.attempt,
    executionId: null,
    error: null,
    startedAt: null,
    finishedAt: null,
  });
  await logEvent(tx, run, "queued", { type: "run.queued" });
  return run;
}

/** An app that could not be stored, run or checked is not worth paying a model for. */
async function requireReady(forge: Forge, ownerId: string, needsModel: boolean): Promise<void> {
  if (needsModel && (await forge.gateway.status(ownerId)).source === null) {
    throw new ForgeError(
      "model_not_configured",
      "No model is set up. Add a key on Forge's home page, or set OPENAI_API_KEY.",
    );
  }
  await forge.room.require();
  await forge.workspaces.source.probe();
  await forge.browser.start();
}

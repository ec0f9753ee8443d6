import type { FailureEventArgs, Inngest, InngestFunction } from "inngest";
import { failureOf, runStep, type Step } from "../agents/steps.ts";
import type { Failure } from "../contracts/errors.ts";
import { checkDraft } from "../features/checks/round.ts";
import type { Forge } from "../features/forge.ts";
import { MAX_REPAIR_ROUNDS } from "../features/runs/brief.ts";
import { untilCancelled } from "../features/runs/cancel.ts";
import { abandonRun, commitRun, type Verdict } from "../features/runs/commit.ts";
import type { RunRef } from "../features/runs/events.ts";
import { claimProject, type Entry } from "../features/runs/lease.ts";
import { RUN_REQUESTED } from "../features/runs/queue.ts";
import { draftChanged } from "../features/runs/tasks.ts";
import type { TaskRequest, TaskResult } from "./task.ts";

interface Stages {
  execute(round: number): Promise<TaskResult>;
  /** Resolves to the number of errors. */
  check(round: number): Promise<number>;
  draftChanged(): Promise<boolean>;
}

/** execute → check → repair → check … */
async function pipeline({ execute, check, draftChanged }: Stages, entry: Entry): Promise<Verdict> {
  for (let round = 0; ; round += 1) {
    const { error } = round === 0 && entry.written ? { error: null } : await execute(round);
    if (error) {
      // The agent may have left a working app all the same, which decides whether its draft is promoted.
      const worthChecking = error.code === "max_iterations" || (await draftChanged());
      return { proven: worthChecking && (await check(round).catch(() => null)) === 0, error };
    }
    const errors = await check(round);
    if (errors === 0) return { proven: true, error: null };
    if (!entry.mayRepair || round === MAX_REPAIR_ROUNDS) return { proven: false, error: checksFailed(errors, round) };
  }
}

export function buildFunction(inngest: Inngest.Any, forge: Forge, task: InngestFunction.Any): InngestFunction.Any {
  return inngest.createFunction(
    {
      id: "build",
      triggers: [{ event: RUN_REQUESTED }],
      onFailure: ({ event, error }: FailureEventArgs) =>
        abandonRun(forge, event.data.event.data.run as RunRef, event.data.run_id, failureOf(error)),
    },
    async ({ event, runId, ...tools }) => {
      const step = tools.step as Step;
      const run = event.data.run as RunRef;
      const entry = await runStep(step, "claim", () => claimProject(forge, run, runId));
      if (!entry) return;

      const stages: Stages = {
        execute: (round) =>
          step.invoke(`execute-${round}`, {
            function: task,
            data: { run, round } satisfies TaskRequest,
          }) as Promise<TaskResult>,
        check: (round) =>
          runStep(step, `check-${round}`, () =>
            untilCancelled(forge, run, (signal) => checkDraft(forge, run, round, signal)),
          ),
        draftChanged: () => runStep(step, "draft-changed", () => draftChanged(forge.db, run)),
      };
      const verdict = await pipeline(stages, entry).catch((error: unknown) => ({
        proven: false,
        error: failureOf(error),
      }));
      await runStep(step, "commit", () => commitRun(forge, run, verdict));
    },
  );
}

function checksFailed(errors: number, repairs: number): Failure {
  const found = errors === 1 ? "1 error remains" : `${errors} errors remain`;
  const after = repairs > 0 ? ` after ${repairs} rounds of repair` : "";
  return { code: "checks_failed", message: `The app did not pass its checks: ${found}${after}.` };
}

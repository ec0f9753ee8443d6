import type { FailureEventArgs, Inngest, InngestFunction } from "inngest";
import { failureOf, runStep, type Step } from "../agents/steps.ts";
import type { Failure } from "../contracts/errors.ts";
import { checkDraft } from "../features/checks/round.ts";
import type { Forge } from "../features/forge.ts";
import { untilCancelled } from "../features/runs/cancel.ts";
import { abandonRun, commitRun, type Verdict } from "../features/runs/commit.ts";
import type { RunRef } from "../features/runs/events.ts";
import { claimProject, type Entry } from "../features/runs/lease.ts";
import { RUN_REQUESTED } from "../features/runs/queue.ts";
import {
  bestOf,
  checksFailed,
  goBackTo,
  hasStalled,
  MAX_REPAIR_ROUNDS,
  type Standing,
  standingOf,
} from "../features/runs/repairs.ts";
import { draftChanged, type Task } from "../features/runs/tasks.ts";
import type { TaskResult } from "./task.ts";

interface Stages {
  execute(round: number): Promise<TaskResult>;
  check(round: number): Promise<Standing>;
  draftChanged(): Promise<boolean>;
  goBackTo(best: Standing): Promise<void>;
  checksFailed(standings: Standing[], errors: number): Promise<Failure>;
}

const PROVEN: Verdict = { proven: true, error: null };

/** execute → check → repair → check … */
async function pipeline(stages: Stages, entry: Entry): Promise<Verdict> {
  const standings: Standing[] = [];
  for (let round = entry.pause?.round ?? 0; ; round += 1) {
    const { error, pause } = round === 0 && entry.written ? { error: null, pause: null } : await stages.execute(round);
    const gaveUp = error?.code === "max_iterations" || error?.code === "loop_detected";
    if (error && !(gaveUp && round > 0)) {
      // The agent may have left a working app all the same, which decides whether its draft is promoted.
      const worthChecking = gaveUp || (await stages.draftChanged());
      const proven = worthChecking && (await stages.check(round).catch(() => null))?.errors.length === 0;
      // All that a repair is for is to pass the checks.
      return proven && round > 0 ? PROVEN : { proven, error, pause };
    }
    const standing = await stages.check(round);
    if (standing.errors.length === 0) return PROVEN;
    standings.push(standing);
    if (gaveUp || !entry.mayRepair || round === MAX_REPAIR_ROUNDS || hasStalled(standings)) {
      return settleForBest(stages, standings, error);
    }
  }
}

async function settleForBest(stages: Stages, standings: Standing[], error: Failure | null): Promise<Verdict> {
  const best = bestOf(standings);
  let final = standings.at(-1) as Standing;
  if (best.revisionId !== final.revisionId) {
    await stages.goBackTo(best);
    final = await stages.check(final.round + 1);
  }
  if (final.errors.length === 0) return PROVEN;
  return { proven: false, error: error ?? (await stages.checksFailed(standings, final.errors.length)) };
}

export function buildFunction(inngest: Inngest.Any, forge: Forge, task: InngestFunction.Any): InngestFunction.Any {
  const { db } = forge;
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
            data: {
              run,
              round,
              attempt: entry.pause?.round === round ? entry.pause.attempt : run.attempt,
            } satisfies Task,
          }) as Promise<TaskResult>,
        check: (round) =>
          runStep(step, `check-${round}`, async () => {
            await untilCancelled(forge, run, (signal) => checkDraft(forge, run, round, signal));
            return standingOf(db, run, round);
          }),
        draftChanged: () => runStep(step, "draft-changed", () => draftChanged(db, run)),
        goBackTo: (best) => runStep(step, "go-back", () => goBackTo(db, run, best)),
        checksFailed: (standings, errors) => runStep(step, "give-up", () => checksFailed(db, run, standings, errors)),
      };
      const verdict = await pipeline(stages, entry).catch((error: unknown) => ({
        proven: false,
        error: failureOf(error),
      }));
      await runStep(step, "commit", () => commitRun(forge, run, verdict));
    },
  );
}

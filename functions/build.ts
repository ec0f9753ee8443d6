import type { FailureEventArgs, Inngest, InngestFunction } from "inngest";
import { failureOf, runStep, type Step } from "../agents/steps.ts";
import type { Standing } from "../contracts/standing.ts";
import { checkDraft, checkNewJourneys } from "../features/checks/round.ts";
import type { Forge } from "../features/forge.ts";
import { untilCancelled } from "../features/runs/cancel.ts";
import { abandonRun, commitRun, type Verdict } from "../features/runs/commit.ts";
import type { RunRef } from "../features/runs/events.ts";
import { claimProject, type Entry } from "../features/runs/lease.ts";
import { RUN_REQUESTED } from "../features/runs/queue.ts";
import { checksFailed, goBackTo } from "../features/runs/repairs.ts";
import { standingOf } from "../features/runs/standing.ts";
import { draftChanged, type Task } from "../features/runs/tasks.ts";
import { pipeline, type Stages } from "./pipeline.ts";
import type { TaskResult } from "./task.ts";

/** Runs the pipeline with each of its stages as a durable step. */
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

      const verdict = await pipeline(stagesOf({ forge, step, task, run, entry }), entry).catch(
        (error: unknown): Verdict => ({ error: failureOf(error) }),
      );
      await runStep(step, "commit", () => commitRun(forge, run, verdict));
    },
  );
}

interface Execution {
  forge: Forge;
  step: Step;
  task: InngestFunction.Any;
  run: RunRef;
  entry: Entry;
}

function stagesOf({ forge, step, task, run, entry }: Execution): Stages {
  const { db } = forge;
  const invoke = (job: Task["job"], round = 0, attempt = run.attempt): Promise<TaskResult> =>
    step.invoke(`${job}-${round}`, {
      function: task,
      data: { run, job, round, attempt } satisfies Task,
    }) as Promise<TaskResult>;
  const check = (occasion: string, round: number): Promise<Standing> =>
    runStep(step, occasion, async () => {
      const tookShortcuts = await untilCancelled(forge, run, (signal) =>
        checkDraft(forge, { run, round, occasion, signal }),
      );
      return standingOf(db, run, round, tookShortcuts);
    });

  return {
    execute: (round) =>
      invoke(
        round === 0 && !entry.fixes ? "code" : "repair",
        round,
        entry.pause?.round === round ? entry.pause.attempt : undefined,
      ),
    setCriteria: () => invoke("criteria"),
    check: (round) => check(`check-${round}`, round),
    async bind({ round, silenced }): ReturnType<Stages["bind"]> {
      const result = await invoke("bind", round);
      const occasion = `journeys-${round}`;
      const standing = await runStep(step, occasion, async () => {
        await untilCancelled(forge, run, (signal) => checkNewJourneys(forge, { run, round, occasion, signal }));
        return standingOf(db, run, round, silenced);
      });
      return { ...result, standing };
    },
    async goBack(round, best): Promise<Standing> {
      await runStep(step, `go-back-${round}`, () => goBackTo(db, run, round, best));
      return check(`recheck-${round}`, round);
    },
    review: async () => void (await invoke("review")),
    draftChanged: () => runStep(step, "draft-changed", () => draftChanged(db, run)),
    checksFailed: (repairs, errors) => runStep(step, "give-up", () => checksFailed(db, run, repairs, errors)),
  };
}

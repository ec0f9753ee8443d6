import type { RunEventData } from "../contracts/events.ts";
import { isError } from "../contracts/findings.ts";
import type { Forge } from "../features/forge.ts";
import { bindingBrief, criteriaBrief } from "../features/journeys/briefs.ts";
import { needsTester } from "../features/journeys/rules.ts";
import { changeProof, getProof } from "../features/journeys/store.ts";
import { reviewBrief } from "../features/roles/reviewer.ts";
import { BUG_HUNTER, CODER, JOURNEY_TESTER, REVIEWER, type Role, TESTER } from "../features/roles/roles.ts";
import { type Brief, codeBrief } from "../features/runs/brief.ts";
import { getRunRow } from "../features/runs/runs.ts";
import { draftChanged, type Task, type TaskStart } from "../features/runs/tasks.ts";

interface Job {
  role: Role;
  brief(forge: Forge, task: Task, start: TaskStart): Promise<Brief>;
  /** False when there is nothing for it to do. */
  wanted?(forge: Forge, task: Task): Promise<boolean>;
  /** Resolves to the event that says it has begun. */
  begin?(forge: Forge, task: Task, start: TaskStart): Promise<RunEventData | undefined>;
  /** Set for a job that a run can do without: what the user is told when it fails. */
  skipped?: string;
}

export const JOBS: Record<Task["job"], Job> = {
  code: { role: CODER, brief: codeBrief },
  repair: {
    role: BUG_HUNTER,
    brief: codeBrief,
    async begin({ db }, { run, round }, { revisionId }): Promise<RunEventData | undefined> {
      await changeProof(db, run, ({ unrepaired }) => ({ unrepaired: unrepaired ?? revisionId }));
      const errors = (await getRunRow(db, run.ownerId, run.id)).findings.filter(isError).length;
      return round > 0 ? { type: "repair.started", round, errors } : undefined;
    },
  },
  criteria: { role: TESTER, brief: criteriaBrief, skipped: "No journeys could be written for this request." },
  bind: {
    role: JOURNEY_TESTER,
    brief: bindingBrief,
    async begin({ db }, { run, round }): Promise<RunEventData | undefined> {
      return {
        type: "journeys.binding",
        round,
        criteria: (await getProof(db, run.id)).criteria.filter(needsTester).length,
      };
    },
    skipped: "Not all of the journeys could be written.",
  },
  review: {
    role: REVIEWER,
    brief: reviewBrief,
    async wanted({ db }, { run }): Promise<boolean> {
      return (await draftChanged(db, run)) || (await getRunRow(db, run.ownerId, run.id)).changedFiles.length > 0;
    },
    begin: async () => ({ type: "review.started" }),
    skipped: "The review was skipped.",
  },
};

import { ForgeError } from "../contracts/errors.ts";
import type { Step } from "../contracts/steps.ts";
import type { JourneyOutcome, ProofRow, RunCriterion } from "../db/schema/journeys.ts";
import { describeFailure, toOutcome, withSite } from "../features/journeys/play.ts";
import { needsTester, withoutActions } from "../features/journeys/rules.ts";
import { changeCriterion } from "../features/journeys/store.ts";
import { renderPrompt } from "../prompts/render.ts";
import type { ToolContext, ToolOutcome } from "./tool.ts";

/** Plays the steps, and refuses them if they would pass on an app that does nothing. */
export async function tryJourney(
  { forge, run, signal }: ToolContext,
  { id, at }: RunCriterion,
  steps: Step[],
): Promise<JourneyOutcome> {
  const idle = withoutActions(steps);
  const [playback, control] = await withSite(forge, run.projectId, signal, (site) =>
    Promise.all([site.play(steps, { at }), idle && site.play(idle, { at })]),
  );
  if (control && !control.failure)
    throw new ForgeError("invalid_request", renderPrompt("messages/proves-nothing", { id }));
  return toOutcome(forge.db, run, playback);
}

/** Stores a journey, and tells the tester how it went. */
export function saved(
  { run }: ToolContext,
  proof: ProofRow,
  id: string,
  values: Partial<RunCriterion> & { steps: Step[]; outcome: JourneyOutcome },
): ToolOutcome {
  const { failure, page } = values.outcome;
  const output = failure ? describeFailure(values.steps, failure) : "";
  return {
    failed: failure !== null,
    text: failure ? `${id} is saved, and fails. ${output}\n\n${page}` : `${id} is saved, and passes.`,
    output,
    finishes: !failure && isLast(proof, id),
    // A pass counts only once the checks have seen it again.
    commit: (tx) => changeCriterion(tx, run, id, { ...values, outcome: failure ? values.outcome : null }),
  };
}

export function isLast({ criteria }: ProofRow, id: string): boolean {
  return !criteria.some((criterion) => criterion.id !== id && needsTester(criterion));
}

export function requireNeverPassed({ id, hasPassed }: RunCriterion): void {
  if (!hasPassed) return;
  throw new ForgeError(
    "invalid_request",
    `The journey of ${id} has passed before, so its steps stand. Only rebindStep can change where one points.`,
  );
}

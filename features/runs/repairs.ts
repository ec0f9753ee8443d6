import type { Failure } from "../../contracts/errors.ts";
import { isError } from "../../contracts/findings.ts";
import { describeCost } from "../../contracts/money.ts";
import type { Db } from "../../db/database.ts";
import { usageOf } from "../gateway/ledger.ts";
import { getProject } from "../projects/projects.ts";
import { hashOf } from "../revisions/tree.ts";
import { editsBetween, lockProject, workingRevisionId, writeDraft } from "../revisions/write.ts";
import type { RunRef } from "./events.ts";
import { editedAfter } from "./hand-edits.ts";
import { getRunRow, updateAttempt, warn } from "./runs.ts";

export const MAX_REPAIR_ROUNDS = 5;
const MAX_FRUITLESS_ROUNDS = 2;

/** How the draft stood after a round of checks. */
export interface Standing {
  round: number;
  revisionId: string;
  failedChecks: number;
  /** A fingerprint of each error, which stays the same when its line moves. */
  errors: string[];
  summaryChars: number;
}

export async function standingOf(db: Db, run: RunRef, round: number): Promise<Standing> {
  const { checks, findings, summary } = await getRunRow(db, run.ownerId, run.id);
  const errors = findings
    .filter(isError)
    .map(({ check, file, message }) =>
      hashOf(JSON.stringify([check, file, message.replace(/\d+/g, "0")])).slice(0, 12),
    );
  return {
    round,
    revisionId: workingRevisionId(await getProject(db, run.ownerId, run.projectId)),
    failedChecks: checks.filter(({ status }) => status !== "passed").length,
    errors: errors.sort(),
    summaryChars: summary?.length ?? 0,
  };
}

/** A repair is fruitless when it removes no error, or only brings back the errors of an earlier round. */
export function hasStalled(standings: Standing[]): boolean {
  const fruitless = standings.map(({ errors }, index) => {
    const before = standings[index - 1]?.errors;
    const times = (list: string[], error: string): number => list.filter((each) => each === error).length;
    const removedNone = before?.every((error) => times(errors, error) >= times(before, error));
    return removedNone || standings.slice(0, index).some((earlier) => String(earlier.errors) === String(errors));
  });
  return fruitless.slice(-MAX_FRUITLESS_ROUNDS).filter(Boolean).length === MAX_FRUITLESS_ROUNDS;
}

/** One syntax error fails every check and hides other errors, so failed checks count first. A tie goes to the earliest. */
export function bestOf(standings: Standing[]): Standing {
  return standings.toSorted(
    (a, b) => a.failedChecks - b.failedChecks || a.errors.length - b.errors.length,
  )[0] as Standing;
}

/** Takes the draft back to an earlier round's files, but for those that the user has edited since. */
export async function goBackTo(db: Db, run: RunRef, best: Standing): Promise<void> {
  await db.transaction(async (tx) => {
    const current = workingRevisionId(await lockProject(tx, run.projectId));
    const theirs = await editedAfter(tx, run.projectId, best.revisionId);
    const edits = (await editsBetween(tx, current, best.revisionId)).filter(({ path }) => !theirs.includes(path));
    await writeDraft(tx, run, "forge", edits);
    // What the undone repairs said of themselves is no longer true.
    const { summary } = await getRunRow(tx, run.ownerId, run.id);
    await updateAttempt(tx, run, { summary: summary?.slice(0, best.summaryChars) });
    const kept = best.round === 0 ? "from before the repairs" : `from after repair ${best.round}`;
    await warn(tx, run, "repair", `Later repairs made nothing better, so the version ${kept} was kept.`);
  });
}

export async function checksFailed(db: Db, run: RunRef, standings: Standing[], errors: number): Promise<Failure> {
  const found = errors === 1 ? "1 error remains" : `${errors} errors remain`;
  const repairs = standings.at(-1)?.round ?? 0;
  if (repairs === 0) return { code: "checks_failed", message: `The app did not pass its checks: ${found}.` };
  const why = repairs < MAX_REPAIR_ROUNDS ? " The last two made no progress, so Forge stopped early." : "";
  const cost = describeCost(await usageOf(db, run.id));
  return {
    code: "checks_failed",
    message: `The app did not pass its checks: ${found} after ${repairs} rounds of repair.${why} This run used ${cost}.`,
  };
}

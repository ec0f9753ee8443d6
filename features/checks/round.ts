import { hasCode } from "../../contracts/errors.ts";
import { CheckName, type CheckResult, type Finding, isError } from "../../contracts/findings.ts";
import type { Db } from "../../db/database.ts";
import type { Forge } from "../forge.ts";
import { getProject } from "../projects/projects.ts";
import { loadRevision } from "../revisions/revision.ts";
import { diffTrees, type Tree } from "../revisions/tree.ts";
import { logEvent, type RunRef } from "../runs/events.ts";
import { updateAttempt, warn } from "../runs/runs.ts";
import type { Workspace } from "../workspaces/workspace.ts";
import { type CheckContext, CheckNotRun, type Problem } from "./check.ts";
import { checkPage } from "./page.ts";

const MAX_FINDINGS_PER_CHECK = 50;
const MAX_MESSAGE_CHARS = 2000;

interface Outcome {
  result: CheckResult;
  findings: Finding[];
}

/** Runs every check on the run's draft, side by side, and stores what they found. */
export async function checkDraft(forge: Forge, run: RunRef, round: number, signal: AbortSignal): Promise<void> {
  const { db } = forge;
  await logEvent(db, run, `checks/${round}`, { type: "checks.started", round, checks: CheckName.options });
  const report = async (outcome: Outcome): Promise<Outcome> => {
    await logEvent(db, run, `checks/${round}/${outcome.result.check}`, { type: "check.finished", round, ...outcome });
    return outcome;
  };

  const outcomes = await forge.workspaces.use(run.projectId, signal, async (workspace) => {
    try {
      await workspace.installPackages(signal);
    } catch (error) {
      if (!hasCode(error, "install_failed")) throw error;
      return Promise.all(withoutPackages(error.message).map(report));
    }
    await workspace.removeGenerated();
    const context = { ...workspace.checkContext(), signal };
    return forge.checkTurns.take(signal, async () => {
      const checks = CheckName.options.map(async (name) => {
        const outcome = await timed(name, () => check(forge, workspace, name, context));
        // Under a dying sandbox a sound app looks broken. This throws if so, and the round is made again.
        if (outcome.result.status !== "passed") await workspace.sandbox.exec(["true"]);
        return report(outcome);
      });
      // The workspace is ours until the last check has let go of it, even if another has thrown.
      await Promise.allSettled(checks);
      const results = await Promise.all(checks);
      await noteUncheckedEdits(db, run, context.tree);
      return results;
    });
  });

  const findings = outcomes.flatMap((outcome) => outcome.findings);
  await updateAttempt(db, run, { checks: outcomes.map((outcome) => outcome.result), findings });
}

async function noteUncheckedEdits(db: Db, run: RunRef, checked: Tree): Promise<void> {
  const { activeRunId, draftRevisionId } = await getProject(db, run.ownerId, run.projectId);
  if (activeRunId !== run.id || !draftRevisionId) return;
  const { tree } = await loadRevision(db, draftRevisionId);
  const paths = diffTrees(checked, tree).map((change) => change.path);
  if (paths.length === 0) return;
  await warn(
    db,
    run,
    "edits",
    `You changed ${paths.join(", ")} while the checks ran. That edit is kept, but they did not see it.`,
  );
}

async function check(forge: Forge, workspace: Workspace, name: CheckName, context: CheckContext): Promise<Problem[]> {
  if (name !== "browser") return workspace.stack.checks[name](context);
  const [server] = await Promise.all([workspace.serve(), forge.browser.start()]);
  return checkPage(forge.browser, server, context.signal);
}

async function timed(check: CheckName, run: () => Promise<Problem[]>): Promise<Outcome> {
  const started = performance.now();
  const outcome = (status: CheckResult["status"], problems: Problem[]): Outcome => ({
    result: { check, status, durationMs: Math.round(performance.now() - started) },
    findings: toFindings(check, problems),
  });
  try {
    const problems = await run();
    return outcome(problems.some((problem) => problem.severity === "error") ? "failed" : "passed", problems);
  } catch (error) {
    // These are the project's doing, so the agent hears of them. Anything else is Forge's, and no repair would help.
    if (!(error instanceof CheckNotRun || hasCode(error, "preview_failed"))) throw error;
    return outcome("not_run", [{ message: `This check could not run. ${error.message}`, severity: "error" }]);
  }
}

/** The cause is told once, by the build, which is the check that it fails. */
function withoutPackages(message: string): Outcome[] {
  return CheckName.options.map((check) => ({
    result: { check, status: check === "build" ? "failed" : "not_run", durationMs: 0 },
    findings: check === "build" ? toFindings(check, [{ file: "package.json", message, severity: "error" }]) : [],
  }));
}

/** Errors first, each problem once, and no more than a reader can use. */
function toFindings(check: CheckName, problems: Problem[]): Finding[] {
  const findings = problems.map((problem) => ({
    check,
    ...problem,
    message: problem.message.slice(0, MAX_MESSAGE_CHARS),
  }));
  const distinct = [...new Map(findings.map((finding) => [JSON.stringify(finding), finding])).values()];
  return distinct.sort((a, b) => Number(isError(b)) - Number(isError(a))).slice(0, MAX_FINDINGS_PER_CHECK);
}

import { CircleCheck, CirclePause, CircleStop, CircleX, Files, KeyRound, Play } from "lucide-react";
import type { ReactNode } from "react";
import type { Run, RunStatus } from "../../../contracts/runs.ts";
import { api, failedWith } from "../../api.ts";
import { formatCount } from "../../format.ts";
import { useOpenModelDialog } from "../../model/model-dialog.tsx";
import { Button } from "../../ui/button.tsx";
import { Disclosure } from "../../ui/disclosure.tsx";
import { ActionFailure, LoadFailure, Notice, Skeleton } from "../../ui/states.tsx";
import { useRunLog } from "../run-log.ts";
import { useRunAction } from "../use-runs.ts";
import { activityOf } from "./activity.ts";
import { Checks, Findings } from "./checks.tsx";
import { FileLink } from "./file-link.tsx";
import { Markdown } from "./markdown.tsx";
import { RunFacts } from "./run-facts.tsx";
import { Steps } from "./steps.tsx";

const ENDINGS: Partial<Record<RunStatus, { label: string; icon: ReactNode }>> = {
  succeeded: { label: "Done", icon: <CircleCheck className="size-3.5 text-good" /> },
  failed: { label: "Not finished", icon: <CircleX className="size-3.5 text-bad" /> },
  cancelled: { label: "Stopped", icon: <CircleStop className="size-3.5" /> },
  waiting: { label: "Waiting for you", icon: <CirclePause className="size-3.5 text-warn" /> },
};

/** Failures that another key or model may mend. */
const KEY_FAILURES = ["model_key_rejected", "model_out_of_credit", "model_not_configured", "model_rejected"];

/** A list of changed files longer than this starts folded. */
const FEW_FILES = 6;

/** The word for how a run ended. */
export function endingOf(run: Run): string | undefined {
  return ENDINGS[run.status]?.label;
}

export function FinishedRun({ run, isLatest }: { run: Run; isLatest: boolean }): ReactNode {
  const ending = ENDINGS[run.status];
  const heading = (
    <>
      {ending?.icon}
      <span className="font-medium text-ink">{ending?.label}</span>
      <span className="sr-only">, show the activity, </span>
      {run.startedAt && run.finishedAt && (
        <RunFacts run={run} elapsedMs={Date.parse(run.finishedAt) - Date.parse(run.startedAt)} />
      )}
    </>
  );
  return (
    <>
      <Disclosure summary={heading}>
        <div className="mt-1 ml-1.5 border-l pl-3.5">
          <PastActivity runId={run.id} />
        </div>
      </Disclosure>
      {run.summary && <Markdown text={run.summary} />}
      <Evidence run={run} isLatest={isLatest} />
      {run.status !== "succeeded" && <Unfinished run={run} isLatest={isLatest} />}
    </>
  );
}

function PastActivity({ runId }: { runId: string }): ReactNode {
  const log = useRunLog(runId);
  if (log.isError) return <LoadFailure title="The activity did not load" query={log} />;
  if (!log.data) return <Skeleton className="space-y-2.5 py-1.5" shapes={["h-4 w-3/5", "h-4 w-4/5", "h-4 w-2/5"]} />;
  const activity = activityOf(log.data);
  if (activity.steps.length === 0) return <p className="py-1 text-muted text-sm">It ended before its first step.</p>;
  return <Steps activity={activity} />;
}

function Evidence({ run: { checks, findings, changedFiles }, isLatest }: { run: Run; isLatest: boolean }): ReactNode {
  const filesHeading = (
    <>
      <Files className="size-3.5" />
      {formatCount(changedFiles.length, "file")} changed
    </>
  );
  return (
    <div className="divide-y rounded-xl border bg-panel shadow-card *:px-3 *:py-1.5 empty:hidden">
      {checks.length > 0 && <Checks results={checks} />}
      {findings.length > 0 && <Findings findings={findings} />}
      {changedFiles.length > 0 && (
        <Disclosure summary={filesHeading} startsOpen={isLatest && changedFiles.length <= FEW_FILES}>
          <ul aria-label="Changed files" className="pl-5.5">
            {changedFiles.map((path) => (
              <li key={path} className="flex">
                <FileLink path={path} />
              </li>
            ))}
          </ul>
        </Disclosure>
      )}
    </div>
  );
}

function Unfinished({ run, isLatest }: { run: Run; isLatest: boolean }): ReactNode {
  const resume = useRunAction(api.resumeRun);
  const openModelDialog = useOpenModelDialog();
  const needsKey = KEY_FAILURES.includes(run.error?.code ?? "") || failedWith(resume.error, ...KEY_FAILURES);
  // Running out of turns is a pause, not a fault.
  const tone = run.status !== "failed" ? "note" : run.error?.code === "max_iterations" ? "warning" : "error";
  return (
    <>
      <Notice tone={tone}>
        <p>{run.error?.message ?? "This run is waiting for you."}</p>
        {run.draftHeld && (
          <p className="text-muted">
            Its changes are held back, so the preview and the files show your last working version. Continue picks them
            up.
          </p>
        )}
        <div className="flex gap-2">
          <Button
            variant={isLatest ? "primary" : "secondary"}
            size="small"
            icon={Play}
            busy={resume.isPending}
            onClick={(): void => resume.mutate(run.id)}
          >
            Continue
          </Button>
          {needsKey && (
            <Button size="small" icon={KeyRound} onClick={openModelDialog}>
              Change the key
            </Button>
          )}
        </div>
      </Notice>
      <ActionFailure error={resume.error} />
    </>
  );
}

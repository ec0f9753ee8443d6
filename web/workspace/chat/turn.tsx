import { memo, type ReactNode } from "react";
import type { Run } from "../../../contracts/runs.ts";
import { endingOf, FinishedRun } from "./finished-run.tsx";
import { LiveRun } from "./live-run.tsx";
import { Request } from "./request.tsx";

interface TurnProps {
  run: Run;
  projectModel: string | null;
  isLive: boolean;
  isLatest: boolean;
}

/** One request, and what came of it. */
export const Turn = memo(function Turn({ run, projectModel, isLive, isLatest }: TurnProps): ReactNode {
  return (
    <article className="flex flex-col gap-2.5">
      <div className="flex flex-col items-end gap-1.5 pb-1 pl-8">
        {run.example && <p className="text-muted text-xs">Example: a model made this earlier, from this prompt</p>}
        <Request run={run} />
      </div>
      {isLive ? <LiveRun run={run} /> : <FinishedRun run={run} projectModel={projectModel} isLatest={isLatest} />}
      <p role="status" className="sr-only">
        {!isLive && isLatest && `Your last request: ${endingOf(run)?.label}`}
      </p>
    </article>
  );
});

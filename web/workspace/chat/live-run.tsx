import { Square } from "lucide-react";
import { type ReactNode, useEffect, useState } from "react";
import type { Run } from "../../../contracts/runs.ts";
import { api } from "../../api.ts";
import { formatDuration } from "../../format.ts";
import { Button } from "../../ui/button.tsx";
import { ActionFailure, Spinner } from "../../ui/states.tsx";
import { latestAttempt, useLiveLog } from "../run-log.ts";
import { useRunAction } from "../use-runs.ts";
import { activityOf } from "./activity.ts";
import { RunCost } from "./run-cost.tsx";
import { Steps } from "./steps.tsx";

export function LiveRun({ run }: { run: Run }): ReactNode {
  const log = useLiveLog(run);
  const activity = activityOf(log);
  const stop = useRunAction(api.cancelRun);
  const isStopping = stop.isPending || stop.isSuccess;
  return (
    <>
      <Steps activity={activity} />
      <div className="sticky bottom-0 -mx-1 -mb-3 bg-page px-1 pb-3">
        <div className="divide-y rounded-xl border bg-panel shadow-card">
          <div className="flex h-10 items-center gap-2 pr-1.5 pl-2.5">
            <Spinner />
            <p role="status" className="flex-1 truncate font-medium text-sm">
              {isStopping
                ? "Stopping"
                : run.queuePosition
                  ? `Queued, number ${run.queuePosition} in line`
                  : activity.now}
            </p>
            <Clock since={latestAttempt(log).find((event) => event.type === "run.started")?.at} />
            <Button size="small" icon={Square} busy={isStopping} onClick={(): void => stop.mutate(run.id)}>
              Stop
            </Button>
          </div>
          {!run.example && (
            <div className="px-2.5 py-1">
              <RunCost run={run} />
            </div>
          )}
        </div>
      </div>
      <ActionFailure error={stop.error} />
    </>
  );
}

function Clock({ since }: { since?: string }): ReactNode {
  const [now, setNow] = useState(Date.now);
  useEffect(() => {
    const timer = setInterval(() => setNow(Date.now()), 1000);
    return (): void => clearInterval(timer);
  }, []);
  return (
    <span className="shrink-0 text-muted text-xs tabular-nums">
      {formatDuration(since ? now - Date.parse(since) : 0)}
    </span>
  );
}

import type { ReactNode } from "react";
import type { Run } from "../../../contracts/runs.ts";
import { formatCost, formatDuration } from "../../format.ts";

/** How long a run has taken and what it has cost. */
export function RunFacts({ run: { usage, example }, elapsedMs }: { run: Run; elapsedMs: number }): ReactNode {
  const tokens = `${usage.inputTokens.toLocaleString("en")} tokens in, ${usage.outputTokens.toLocaleString("en")} out`;
  return (
    <span title={tokens} className="shrink-0 text-muted text-xs tabular-nums">
      {formatDuration(elapsedMs)} · {example && usage.costUsd === 0 ? "No model call" : formatCost(usage.costUsd)}
    </span>
  );
}

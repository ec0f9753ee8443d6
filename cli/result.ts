import { formatFinding } from "../contracts/findings.ts";
import { describeCost, formatUsd } from "../contracts/money.ts";
import type { Project } from "../contracts/projects.ts";
import type { Run, Usage } from "../contracts/runs.ts";
import { plain } from "./output.ts";

const ENDINGS: Partial<Record<Run["status"], string>> = { cancelled: "Stopped", waiting: "Waiting" };

/** What a person at a terminal is told once a run is over. */
export function describeResult(project: Project, run: Run, temporary: boolean): string {
  const outcome = run.error ? `${ENDINGS[run.status] ?? "Failed"}: ${run.error.message}` : "All four checks passed.";
  const more = run.error?.code === "spend_cap" ? ` --max-cost ${run.cap.allowanceUsd}` : "";
  const sections = [
    [`\n${project.name}`],
    [run.summary],
    run.findings.map(formatFinding),
    [
      outcome,
      run.draftHeld && "The project keeps its last working version meanwhile.",
      run.error && `Continue it with: forge resume ${run.id}${more}`,
    ],
    [`${run.changedFiles.length} changed, ${describeCost(run.usage)}`, ...run.usage.items.map(describeItem)],
    [
      temporary ? "See it with: forge serve --open" : `Preview: ${project.previewUrl}`,
      `Change it with: forge build "…" --project ${project.id}`,
    ],
  ];
  return plain(
    sections
      .map((lines) => lines.filter(Boolean).join("\n"))
      .filter(Boolean)
      .join("\n\n"),
  );
}

function describeItem({ role, model, calls, costUsd, ...tokens }: Usage["items"][number]): string {
  const [input, cached, output] = [tokens.inputTokens, tokens.cachedTokens, tokens.outputTokens].map((count) =>
    count.toLocaleString("en"),
  );
  const cost = costUsd === null ? "price unknown" : formatUsd(costUsd);
  const made = calls === 1 ? "1 call" : `${calls} calls`;
  return `  ${role}, ${model}: ${made}, ${input} tokens in (${cached} cached), ${output} out, ${cost}`;
}

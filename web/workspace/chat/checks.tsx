import { Check, CircleAlert, Minus, TriangleAlert, X } from "lucide-react";
import { type ReactNode, useState } from "react";
import type { CheckName, CheckResult, Finding } from "../../../contracts/findings.ts";
import { Button } from "../../ui/button.tsx";
import { Spinner } from "../../ui/states.tsx";
import { FileLink } from "./file-link.tsx";

const CHECKS: [CheckName, string][] = [
  ["types", "Types"],
  ["lint", "Lint"],
  ["build", "Build"],
  ["browser", "Browser"],
];

const STATES = {
  running: { words: "running", icon: <Spinner /> },
  passed: { words: "passed", icon: <Check className="size-3.5 text-good" strokeWidth={2.5} /> },
  failed: { words: "failed", icon: <X className="size-3.5 text-bad" strokeWidth={2.5} /> },
  not_run: { words: "did not run", icon: <Minus className="size-3.5 text-muted" /> },
};

const FIRST_FINDINGS = 3;

export function Checks({ results, pending = [] }: { results: CheckResult[]; pending?: CheckName[] }): ReactNode {
  return (
    <ul aria-label="Checks" className="flex flex-wrap gap-x-3.5 text-sm">
      {CHECKS.map(([name, label]) => {
        const result = results.find(({ check }) => check === name);
        const { words, icon } = STATES[result?.status ?? (pending.includes(name) ? "running" : "not_run")];
        const time = result ? ` in ${(result.durationMs / 1000).toFixed(1)}s` : "";
        return (
          <li key={name} title={`${label} ${words}${time}`} className="relative flex h-6.5 items-center gap-1">
            {icon}
            {label}
            <span className="sr-only"> {words}</span>
          </li>
        );
      })}
    </ul>
  );
}

/** Errors first, and only a few until asked. */
export function Findings({ findings }: { findings: Finding[] }): ReactNode {
  const [showsAll, setShowsAll] = useState(false);
  const sorted = findings.toSorted((a, b) => a.severity.localeCompare(b.severity));
  return (
    <div>
      <ul aria-label="Findings" className="space-y-1">
        {(showsAll ? sorted : sorted.slice(0, FIRST_FINDINGS)).map(({ severity, file, line, message }, index) => (
          <li key={index} className="flex gap-2">
            {severity === "error" ? (
              <CircleAlert role="img" aria-label="Error" className="mt-1.25 size-3.5 shrink-0 text-bad" />
            ) : (
              <TriangleAlert role="img" aria-label="Warning" className="mt-1.25 size-3.5 shrink-0 text-warn" />
            )}
            <div className="min-w-0">
              {file && <FileLink path={file} line={line} />}
              <p className={`wrap-anywhere whitespace-pre-wrap text-muted text-sm ${file ? "" : "pt-0.5"}`}>
                {message}
              </p>
            </div>
          </li>
        ))}
      </ul>
      {sorted.length > FIRST_FINDINGS && (
        <Button variant="quiet" size="small" className="mt-1 ml-3" onClick={(): void => setShowsAll(!showsAll)}>
          {showsAll ? "Show fewer" : `Show all ${sorted.length}`}
        </Button>
      )}
    </div>
  );
}

import { Archive, CheckCheck, CircleDashed } from "lucide-react";
import type { ReactNode } from "react";
import type { CriterionResult } from "../../../contracts/proof.ts";
import type { Run } from "../../../contracts/runs.ts";
import { Disclosure } from "../../ui/disclosure.tsx";
import { Criterion, Remark } from "./criterion.tsx";
import { countCriteria, groupCriteria } from "./tally.ts";

export function Criteria({ run: { projectId, proof }, isLive = false }: { run: Run; isLive?: boolean }): ReactNode {
  const { leading, passing, untested } = groupCriteria(proof.criteria);
  const firstFailure = isLive ? undefined : leading.find(({ status }) => status === "failed");

  const rows = (criteria: CriterionResult[]): ReactNode =>
    criteria.map((each) => (
      <Criterion key={each.id} projectId={projectId} criterion={each} startsOpen={each === firstFailure} />
    ));

  const folded = (criteria: CriterionResult[], icon: ReactNode, verdict: string): ReactNode => {
    if (criteria.length === 0) return null;
    const label = `${countCriteria(criteria.length, "earlier")} ${verdict}`;
    const summary = (
      <>
        {icon}
        {label}
      </>
    );
    return (
      <Disclosure summary={summary}>
        <ul aria-label={label}>{rows(criteria)}</ul>
      </Disclosure>
    );
  };

  return (
    <div className="empty:hidden">
      {leading.length + proof.retired.length > 0 && (
        <ul aria-label="Criteria">
          {rows(leading)}
          {proof.retired.map(({ id, text, because }) => (
            <li key={id} className="flex gap-2 py-1.25 text-sm">
              <Archive className="mt-0.75 size-3.5 shrink-0 text-muted" />
              <div className="wrap-anywhere min-w-0 space-y-0.5">
                <p className="text-muted line-through">{text}</p>
                <Remark tag="Retired" text={`You asked: “${because}”`} />
              </div>
            </li>
          ))}
        </ul>
      )}
      {folded(untested, <CircleDashed className="size-3.5" />, isLive ? "to try again" : "untested")}
      {folded(
        passing,
        <CheckCheck className="size-3.5 text-good" />,
        passing.length === 1 ? "still passes" : "still pass",
      )}
    </div>
  );
}

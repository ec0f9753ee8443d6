import { Bug, Download, Drama, RotateCw, ShieldAlert, ShieldCheck, TriangleAlert } from "lucide-react";
import type { ReactNode } from "react";
import type { Run } from "../../../contracts/runs.ts";
import { api } from "../../api.ts";
import { Button, buttonClass } from "../../ui/button.tsx";
import { Disclosure } from "../../ui/disclosure.tsx";
import { FirstFew } from "../../ui/first-few.tsx";
import { ActionFailure } from "../../ui/states.tsx";
import { Checks, Findings } from "../chat/checks.tsx";
import { useRunAction } from "../use-runs.ts";
import { Criteria } from "./criteria.tsx";
import { tally } from "./tally.ts";

const FIRST_SENTENCES = 4;

/** The card can be taller than the chat, which opens at its end, so the verdict stays in view. */
const VERDICT =
  "sticky top-0 z-1 w-full rounded-t-xl rounded-b-none px-3 py-2.25 aria-expanded:border-b aria-expanded:bg-panel";

/** What was tried of a finished run's app, and what came of it. Only the latest starts unfolded. */
export function ProofCard({ run, isLatest }: { run: Run; isLatest: boolean }): ReactNode {
  const { checks, findings, proof } = run;
  if (checks.length + findings.length + proof.criteria.length + proof.retired.length === 0) return null;
  const summary = (
    <>
      {proof.proven ? (
        <ShieldCheck className="size-3.5 shrink-0 text-good" />
      ) : (
        <ShieldAlert className="size-3.5 shrink-0 text-warn" />
      )}
      <span>
        {!proof.proven && <span className="mr-1 font-medium text-ink">Not proven </span>}
        <span className={proof.proven ? "font-medium text-ink" : ""}>{tally(run)}</span>
      </span>
    </>
  );
  return (
    <section aria-label="Proof" className="p-0!">
      <Disclosure key={String(isLatest)} summary={summary} startsOpen={isLatest} className={VERDICT}>
        <div className="divide-y *:px-3 *:py-1.5">
          <Sentences title="Still wrong" icon={<TriangleAlert className="size-3.5 text-warn" />} list={proof.wrong} />
          {checks.length > 0 && <Checks results={checks} />}
          {proof.criteria.length + proof.retired.length > 0 && <Criteria run={run} />}
          <Sentences title="Only pretend" icon={<Drama className="size-3.5 text-muted" />} list={proof.pretend} />
          <Findings findings={findings} icon={<Bug className="size-3.5" />} />
          {isLatest && <Actions run={run} />}
        </div>
      </Disclosure>
    </section>
  );
}

function Sentences({ title, icon, list }: { title: string; icon: ReactNode; list: string[] }): ReactNode {
  if (list.length === 0) return null;
  return (
    <div className="text-sm">
      <h2 className="flex h-6.5 items-center gap-2 font-medium">
        {icon}
        {title}
      </h2>
      <FirstFew label={title} count={FIRST_SENTENCES} className="space-y-1 pb-1 pl-5.5 text-muted">
        {list.map((sentence, index) => (
          <li key={index} className={`wrap-anywhere ${list.length > 1 ? "list-disc marker:text-line-strong" : ""}`}>
            {sentence}
          </li>
        ))}
      </FirstFew>
    </div>
  );
}

function Actions({ run }: { run: Run }): ReactNode {
  const check = useRunAction(api.checkAgain);
  // A held draft's own journeys are not the project's yet.
  const isCurrent = !run.draftHeld || run.adopted;
  const hasJourneys = run.proof.criteria.some(
    ({ steps, origin }) => steps.length > 0 && (isCurrent || origin === "earlier"),
  );
  return (
    <div className="space-y-1.5">
      <div className="-mx-2.5 flex flex-wrap">
        <Button
          variant="quiet"
          size="small"
          icon={RotateCw}
          title="Runs every check and journey on the current version, with no model call"
          busy={check.isPending}
          onClick={(): void => check.mutate(run.projectId)}
        >
          Check again
        </Button>
        {hasJourneys && (
          <a
            href={api.journeysUrl(run.projectId)}
            download
            className={buttonClass({ variant: "quiet", size: "small" })}
          >
            <Download className="size-3.5" />
            Download Playwright tests
          </a>
        )}
      </div>
      <ActionFailure error={check.error} />
    </div>
  );
}

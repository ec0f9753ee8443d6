import { Check, ChevronRight, CircleDashed, X } from "lucide-react";
import { type ReactNode, useState } from "react";
import type { CriterionResult } from "../../../contracts/proof.ts";
import { api } from "../../api.ts";
import { Dialog } from "../../ui/dialog.tsx";

const ICON = "mt-0.75 size-3.5 shrink-0";

const MARKS = {
  passed: <Check role="img" aria-label="Passed" className={`${ICON} text-good`} strokeWidth={2.5} />,
  failed: <X role="img" aria-label="Failed" className={`${ICON} text-bad`} strokeWidth={2.5} />,
  untested: <CircleDashed role="img" aria-label="Untested" className={`${ICON} text-muted`} />,
};

interface CriterionProps {
  projectId: string;
  criterion: CriterionResult;
}

export function Criterion({ projectId, criterion, startsOpen }: CriterionProps & { startsOpen: boolean }): ReactNode {
  const { id, text, status, was, because, regressed, rebound, steps, detail } = criterion;
  const [isOpen, setOpen] = useState(startsOpen);
  const title = (
    <>
      <span className="mr-0.5 whitespace-nowrap text-muted text-xs tabular-nums">{id}</span> {text}
    </>
  );
  return (
    <li className="py-1.25 text-sm">
      <div className="flex items-start gap-2">
        {MARKS[status]}
        <div className="wrap-anywhere min-w-0 flex-1 space-y-0.5">
          {steps.length > 0 ? (
            <button
              type="button"
              aria-expanded={isOpen}
              onClick={(): void => setOpen(!isOpen)}
              className="group block rounded text-left"
            >
              <span className={status === "passed" && !isOpen ? "line-clamp-2" : ""}>
                {title}
                <span className="whitespace-nowrap">
                  &#8288;
                  <ChevronRight
                    className={`ml-0.5 inline size-3.5 align-[-0.1875rem] text-muted transition-transform group-hover:text-ink ${isOpen ? "rotate-90" : ""}`}
                  />
                </span>
              </span>
            </button>
          ) : (
            <p>{title}</p>
          )}
          {regressed && <Remark tag="Regressed" tone="bad" text="It passed before this change." />}
          {was !== null && <Remark tag="Changed" text={`It was “${was}” You asked: “${because}”`} />}
          {rebound && <Remark tag="Rebound" text="A step was pointed at another element." />}
          {status === "untested" && detail && <Remark tag="Untested" text={detail} />}
        </div>
        <Screenshot projectId={projectId} criterion={criterion} />
      </div>
      {isOpen && steps.length > 0 && <Journey criterion={criterion} className="mt-1.5 ml-5.5" />}
    </li>
  );
}

export function Remark({ tag, text, tone }: { tag: string; text: string; tone?: "bad" }): ReactNode {
  return (
    <p className="text-muted text-xs">
      <span className={`mr-0.5 rounded px-1 py-px font-medium ${tone ? "bg-bad/10 text-bad" : "bg-fill text-ink"}`}>
        {tag}
      </span>{" "}
      {text}
    </p>
  );
}

function Journey({ criterion, className }: { criterion: CriterionResult; className: string }): ReactNode {
  const { steps, failedStep, detail, status } = criterion;
  return (
    <div className={`wrap-anywhere space-y-0.5 rounded-lg bg-page px-2.5 py-2 text-muted text-xs ${className}`}>
      <ol aria-label="Steps" className="list-decimal space-y-0.5 pl-5 marker:tabular-nums">
        {steps.map((step, index) => (
          <li key={index} className={index === failedStep ? "font-medium text-bad" : ""}>
            {index === failedStep && "Failed: "}
            {step}
            {index === failedStep && <p className="whitespace-pre-wrap font-normal text-ink">{detail}</p>}
          </li>
        ))}
      </ol>
      {status === "failed" && steps[failedStep ?? -1] === undefined && (
        <p className="whitespace-pre-wrap text-ink">{detail}</p>
      )}
    </div>
  );
}

function Screenshot({ projectId, criterion }: CriterionProps): ReactNode {
  const [isOpen, setOpen] = useState(false);
  const { screenshot, text, status } = criterion;
  if (!screenshot) return null;
  const url = api.screenshotUrl(projectId, screenshot);
  const caption = status === "failed" ? "The page where the journey failed" : "The page where the journey ended";
  return (
    <>
      <button
        type="button"
        aria-label={`Screenshot: ${text}`}
        aria-haspopup="dialog"
        onClick={(): void => setOpen(true)}
        className={`h-9 w-14 shrink-0 cursor-zoom-in overflow-hidden rounded-md border bg-fill transition-colors hover:border-muted ${status === "failed" ? "border-bad/60" : "border-line-strong"}`}
      >
        <img src={url} alt="" loading="lazy" decoding="async" className="size-full object-cover object-top" />
      </button>
      {isOpen && (
        <Dialog title={text} size="large" onClosed={(): void => setOpen(false)}>
          {(): ReactNode => (
            <div className="mt-3 grid items-start gap-3 md:grid-cols-[1fr_17rem]">
              <img src={url} alt={caption} className="w-full rounded-lg border" />
              <div className="space-y-2">
                <p className="flex gap-2 text-sm">
                  {MARKS[status]}
                  {caption}
                </p>
                <Journey criterion={criterion} className="border" />
              </div>
            </div>
          )}
        </Dialog>
      )}
    </>
  );
}

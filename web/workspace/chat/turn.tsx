import { memo, type ReactNode, useState } from "react";
import type { Run } from "../../../contracts/runs.ts";
import { endingOf, FinishedRun } from "./finished-run.tsx";
import { LiveRun } from "./live-run.tsx";

/** A prompt with more characters or lines than this starts cut short. */
const LONG_PROMPT = { chars: 520, lines: 10 };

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
        <Prompt text={run.prompt} />
      </div>
      {isLive ? <LiveRun run={run} /> : <FinishedRun run={run} projectModel={projectModel} isLatest={isLatest} />}
      <p role="status" className="sr-only">
        {!isLive && isLatest && `Your last request: ${endingOf(run)}`}
      </p>
    </article>
  );
});

function Prompt({ text }: { text: string }): ReactNode {
  const [isOpen, setOpen] = useState(false);
  const isLong = text.length > LONG_PROMPT.chars || text.split("\n").length > LONG_PROMPT.lines;
  return (
    <div className="max-w-full rounded-2xl rounded-br-md bg-fill px-3.5 py-2">
      <p dir="auto" className={`wrap-anywhere whitespace-pre-wrap ${isLong && !isOpen ? "line-clamp-6" : ""}`}>
        {text}
      </p>
      {isLong && (
        <button
          type="button"
          aria-expanded={isOpen}
          onClick={(): void => setOpen(!isOpen)}
          className="rounded py-0.5 font-medium text-muted text-sm hover:text-ink"
        >
          {isOpen ? "Show less" : "Show more"}
        </button>
      )}
    </div>
  );
}

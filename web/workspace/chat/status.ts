import type { RunEvent } from "../../../contracts/events.ts";
import { toolLook } from "./tools.ts";

export interface Status {
  /** Files in the reply that is streaming, which no tool has saved yet. */
  writing: string[];
  /** What the run is doing now, in a few words. */
  now: string;
}

/** The events that begin a stage. */
const STAGES: Partial<Record<RunEvent["type"], string>> = {
  "run.queued": "Starting",
  "checks.started": "Checking the app",
  "journeys.binding": "Writing journeys",
  "repair.started": "Repairing",
  "repair.undone": "Going back to the best version",
  "review.started": "Reviewing the whole app",
  "run.finished": "Finishing",
};

const THINKING: Record<string, string | undefined> = {
  tester: STAGES["journeys.binding"],
  "bug-hunter-fast": "Sorting the errors into causes",
  "bug-hunter": "Hunting the bug",
  reviewer: STAGES["review.started"],
};

/** The namer works beside the coder, and so does the tester until it binds journeys. Neither takes the coder's line. */
export function statusOf(log: RunEvent[]): Status {
  let status: Status = { writing: [], now: "Starting" };
  let isBinding = false;
  // A wait or a retry names no role, so while the tester has a call open it may be the tester's.
  let isOverlapping = false;
  for (const event of log) {
    const stage = STAGES[event.type];
    const role = "role" in event ? event.role : undefined;
    if (stage) {
      status = { writing: [], now: stage };
      isBinding = event.type === "journeys.binding";
      isOverlapping = false;
    } else if (role === "tester" && !isBinding) {
      isOverlapping = event.type === "model.started";
    } else if (role !== "namer") {
      status = after(status, event, isOverlapping);
    }
  }
  return status;
}

function after(status: Status, event: RunEvent, isOverlapping: boolean): Status {
  const { writing, now } = status;
  switch (event.type) {
    case "model.started":
      return { writing: [], now: THINKING[event.role] ?? "Thinking" };
    case "model.writing":
      return { writing: [...new Set([...writing, event.path])], now: `Writing ${event.path.split("/").at(-1)}` };
    case "model.retrying":
    case "model.waiting":
      return isOverlapping ? status : { writing: [], now: "Waiting for the model" };
    case "tool.started": {
      const { doing, writes } = toolLook(event.tool);
      const unsaved = writing.filter((path) => !(writes && event.subject.includes(path)));
      return { writing: unsaved, now: `${doing} ${event.subject}` };
    }
    case "tool.finished":
      return { writing: writing.filter((path) => !event.changes.some((change) => change.path === path)), now };
    default:
      return status;
  }
}

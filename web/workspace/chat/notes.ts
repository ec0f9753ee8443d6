import type { RunEvent } from "../../../contracts/events.ts";
import { formatCount, formatDuration } from "../../format.ts";
import { modelId } from "../../model/names.ts";
import { countCriteria } from "../proof/tally.ts";

export interface Note {
  kind:
    | "repair"
    | "retry"
    | "waiting"
    | "compacted"
    | "warning"
    | "continued"
    | "frozen"
    | "binding"
    | "mended"
    | "undone"
    | "review";
  text: string;
}

const COMPACTIONS = {
  length: "Condensed the conversation to fit the model’s context",
  model: "Condensed the conversation to hand it to another model",
};

/** The line that an event adds to a run's activity, if it is told in one. */
export function noteOf(event: RunEvent): Note | undefined {
  switch (event.type) {
    case "model.retrying":
      return { kind: "retry", text: `Trying again in ${formatDuration(event.waitMs)}: ${event.reason}` };
    case "model.waiting":
      return { kind: "waiting", text: `Waiting for ${modelId(event.model)}, which is slow or still loading` };
    case "model.compacted":
      return { kind: "compacted", text: COMPACTIONS[event.reason] };
    case "criteria.frozen": {
      const kinds = (["added", "changed", "retired"] as const).filter((kind) => event[kind] > 0);
      const counts = kinds.map((kind) => `${event[kind]} ${kind}`).join(", ");
      return { kind: "frozen", text: `Criteria frozen: ${counts || "no changes"}` };
    }
    case "journeys.binding":
      return { kind: "binding", text: `Trying ${countCriteria(event.criteria)} on the running app` };
    case "integrity.mended":
      return { kind: "mended", text: ["Mended by the Integrity Check:", ...event.mends].join("\n") };
    case "repair.started":
      return { kind: "repair", text: `Repair round ${event.round}: ${formatCount(event.errors, "error")} to fix` };
    case "repair.undone": {
      const best = event.round === 0 ? "the first draft" : `repair round ${event.round}`;
      return { kind: "undone", text: `Went back to ${best}, which was the best version` };
    }
    case "review.started":
      return { kind: "review", text: "Last look for problems across files" };
    case "warning":
      return { kind: "warning", text: event.message };
    default:
      return undefined;
  }
}

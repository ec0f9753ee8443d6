import type { RunEventData } from "../contracts/events.ts";
import type { CallProgress } from "../features/gateway/types.ts";

const MAX_KEY_CHARS = 300;

/** The event that tells of a call's progress, and what makes it unique within the call. */
export function toEvent(progress: CallProgress): [occasion: string, data: RunEventData] {
  switch (progress.type) {
    case "writing":
      return [
        `writing/${JSON.stringify(progress.path.slice(0, MAX_KEY_CHARS))}`,
        { type: "model.writing", path: progress.path },
      ];
    case "retrying":
      return [`retry/${progress.retry}`, { type: "model.retrying", reason: progress.reason, waitMs: progress.waitMs }];
    case "waiting":
      return ["waiting", { type: "model.waiting", model: progress.model }];
    case "compacted":
      return ["compacted", { type: "model.compacted", reason: progress.reason }];
  }
}

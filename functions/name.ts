import type { Inngest, InngestFunction } from "inngest";
import { failureOf, runStep, type Step } from "../agents/steps.ts";
import { hasCode } from "../contracts/errors.ts";
import type { Forge } from "../features/forge.ts";
import { nameProject } from "../features/roles/namer.ts";
import type { RunRef } from "../features/runs/events.ts";
import { PROJECT_CREATED } from "../features/runs/requests.ts";
import { warn } from "../features/runs/runs.ts";

/** Runs beside the build, which never waits for it. */
export function nameFunction(inngest: Inngest.Any, forge: Forge): InngestFunction.Any {
  return inngest.createFunction({ id: "name", triggers: [{ event: PROJECT_CREATED }] }, async ({ event, ...tools }) => {
    const step = tools.step as Step;
    const run = event.data.run as RunRef;
    try {
      await runStep(step, "name", () => nameProject(forge, run));
    } catch (error) {
      // Its project was deleted.
      if (hasCode(error, "not_found")) return;
      const message = `Naming was skipped, so the project is named after its prompt. ${failureOf(error).message}`;
      await runStep(step, "warn", () => warn(forge.db, run, "namer", message));
    }
  });
}

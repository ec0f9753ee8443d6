import { EventEmitter, once } from "node:events";
import { app, write } from "../tests/support/script.ts";
import { elapsed, median, ratio } from "./measure.ts";
import { stop, withRig } from "./rig.ts";

const TRIALS = 5;

/** From a restart after SIGKILL to the run's next model request, against a plain start with nothing to resume. */
export function resume(): Promise<Record<string, unknown>> {
  const model = new EventEmitter();
  return withRig(
    ({ turn }) => {
      if (turn === 0) return { calls: [write({ "src/App.tsx": app("Half way") })] };
      model.emit("asked");
      return new Promise<never>(() => {});
    },
    async ({ start }) => {
      const plain: number[] = [];
      const resumed: number[] = [];
      await stop(await start());
      while (plain.length < TRIALS) {
        const starting = start();
        plain.push(await elapsed(() => starting));
        const victim = await starting;
        const [{ run }] = await Promise.all([victim.client.start("An app"), once(model, "asked")]);
        await stop(victim, "SIGKILL");

        const restarting = start();
        resumed.push(await elapsed(() => once(model, "asked")));
        const survivor = await restarting;
        await survivor.client.json("POST", `/api/runs/${run.id}/cancel`);
        await survivor.client.finished(run.id);
        await stop(survivor);
      }
      const [resumeMs, startMs] = [median(resumed), median(plain)];
      return { ratio: ratio(resumeMs, startMs), resumeMs, startMs, trials: TRIALS };
    },
  );
}

import type { ModelRequest } from "../tests/support/model.ts";
import { processesNaming } from "../tests/support/processes.ts";
import { call } from "../tests/support/script.ts";
import { elapsed } from "./measure.ts";
import { withRig } from "./rig.ts";

const TRIALS = 5;
const COMMAND = `sleep 600.${process.pid}`;

/** From a cancel request until the model's stream is closed, or the running command is gone. The slowest trial counts. */
export function cancel(): Promise<Record<string, unknown>> {
  let stream: ModelRequest | undefined;
  return withRig(
    (request) => {
      if (request.lastText.endsWith("command")) return { calls: [call("terminal", { command: COMMAND })] };
      stream = request;
      return new Promise<never>(() => {});
    },
    async ({ start }) => {
      const { client } = await start();
      const slowest = async (prompt: string, isGoing: () => boolean): Promise<number> => {
        const times: number[] = [];
        while (times.length < TRIALS) {
          const { run } = await client.start(prompt);
          await client.until(async () => isGoing());
          const request = client.json("POST", `/api/runs/${run.id}/cancel`);
          times.push(await elapsed(() => client.until(async () => !isGoing())));
          await Promise.all([request, client.finished(run.id)]);
        }
        return Math.max(...times);
      };
      return {
        commandMs: await slowest("command", () => processesNaming(COMMAND).length > 0),
        modelMs: await slowest("model", () => stream?.signal.aborted === false),
        trials: TRIALS,
      };
    },
  );
}

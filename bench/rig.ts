import { rm } from "node:fs/promises";
import { serve } from "../tests/support/cli.ts";
import { newHome } from "../tests/support/forge.ts";
import { type ModelRequest, type Reply, startModel } from "../tests/support/model.ts";
import { advise } from "../tests/support/script.ts";

export type Server = Awaited<ReturnType<typeof serve>>;

export interface Rig {
  home: string;
  /** Runs `forge serve` on the rig's FORGE_HOME and model. */
  start(settings?: Record<string, string>): Promise<Server>;
}

export function noModel(): never {
  throw new Error("This benchmark calls no model.");
}

export async function stop({ child, ended }: Server, signal: NodeJS.Signals = "SIGTERM"): Promise<void> {
  child.kill(signal);
  await ended;
}

/** Lends `work` a FORGE_HOME and a stand-in model whose coder says what `answer` does and its other roles what `others` does, and clears up afterwards. */
export async function withRig<T>(
  answer: (request: ModelRequest) => Reply | Promise<Reply>,
  work: (rig: Rig) => Promise<T>,
  others: typeof advise = advise,
): Promise<T> {
  const model = await startModel((request) => others(request) ?? answer(request));
  const home = newHome();
  const servers: Server[] = [];
  const start = async (settings: Record<string, string> = {}): Promise<Server> => {
    const server = await serve(home, { OPENAI_BASE_URL: model.url, ...settings });
    servers.push(server);
    return server;
  };
  try {
    return await work({ home, start });
  } finally {
    await Promise.all([...servers.map((server) => stop(server)), model.close()]);
    await rm(home, { recursive: true, force: true });
  }
}

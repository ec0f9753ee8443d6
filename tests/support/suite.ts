import { afterAll, beforeAll } from "vitest";
import { startTestForge, type TestForge } from "./forge.ts";
import { type Model, startModel } from "./model.ts";
import { Script } from "./script.ts";

/** One Forge and one scripted model for the tests of a file. */
export function useForge(env?: Record<string, string>) {
  const suite = { script: new Script() } as { script: Script; model: Model; forge: TestForge };
  beforeAll(async () => {
    suite.model = await startModel(suite.script.answer, { apiKey: "sk-test-key" });
    suite.forge = await startTestForge({ modelUrl: suite.model.url, env });
  });
  afterAll(async () => {
    await suite.forge.stop();
    await suite.model.close();
  });
  return suite;
}

/** Holds a model's reply back until the test lets it go. */
export function gate() {
  let open = () => {};
  let arrive = () => {};
  const opened = new Promise<void>((resolve) => {
    open = resolve;
  });
  const reached = new Promise<void>((resolve) => {
    arrive = resolve;
  });
  const hold =
    <T>(reply: T) =>
    async () => {
      arrive();
      await opened;
      return reply;
    };
  return { open, reached, hold };
}

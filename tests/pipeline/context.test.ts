import { createHash } from "node:crypto";
import { expect, onTestFinished, test } from "vitest";
import { startTestForge } from "../support/forge.ts";
import { addModules } from "../support/large-project.ts";
import { startProvider } from "../support/model.ts";
import { app, call, done, Script, write } from "../support/script.ts";

const WINDOW = 32_768;

function lockfile(bytes: number) {
  const entry = (n: number) =>
    `pkg-${n}@^1.0.0:\n  version "1.0.${n}"\n  integrity sha512-${createHash("sha512").update(`${n}`).digest("base64")}\n\n`;
  return Array.from({ length: Math.ceil(bytes / entry(1).length) }, (_, n) => entry(n)).join("");
}

test("with 600 files, a 2 MB lockfile and a 32k window, a title is changed and every request fits", async () => {
  const script = new Script();
  const models = [{ id: "acme/coder", contextTokens: WINDOW, outputTokens: WINDOW }];
  const provider = await startProvider("openrouter", script.answer, { models });
  const env = { OPENROUTER_API_KEY: "sk-test-key", FORGE_MODEL: "acme/coder" };
  const forge = await startTestForge({ env, providerUrls: { openrouter: provider.url } });
  onTestFinished(async () => {
    await forge.stop();
    await provider.close();
  });
  script.play({ calls: [addModules(600), write({ "src/App.tsx": app("Shop") })], text: done() });
  const { project } = await forge.build("A shop. Never use purple.");
  await forge.put(project.id, "yarn.lock", lockfile(2_000_000));

  const everything = [
    call("readFiles", { files: ["yarn.lock", "package-lock.json"] }),
    call("listFiles", {}),
    call("searchFiles", { query: "label" }),
    call("terminal", { command: "cat yarn.lock" }),
  ];
  script.play(
    { calls: everything },
    { calls: everything.toReversed() },
    { calls: [call("readFiles", { files: ["index.html"] })] },
    { calls: [call("editFile", { path: "index.html", oldText: "New app", newText: "Corner Shop" })], text: done() },
  );
  const run = await forge.change(project.id, "Change the title to Corner Shop");

  expect(run).toMatchObject({ status: "succeeded", changedFiles: ["index.html"] });
  expect(await forge.file(project.id, "index.html")).toContain("<title>Corner Shop</title>");
  expect(provider.refused).toEqual([]);
  expect(script.told(0)).toMatch(/src\/App.tsx.*src\/features\/orders\/ \(100 files\)/s);
  expect(script.told(3)).toContain("<title>New app</title>");
  expect((await forge.events(run.id)).map(({ type }) => type)).toContain("model.compacted");
  for (const { body } of script.requests) expect(JSON.stringify(body)).toMatch(/Never use purple.*to Corner Shop/);
});

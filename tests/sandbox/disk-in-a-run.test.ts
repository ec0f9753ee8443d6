import { expect, test } from "vitest";
import { app, call, done, write } from "../support/script.ts";
import { useForge } from "../support/suite.ts";

const suite = useForge({ FORGE_SANDBOX_DISK_MB: "300" });
const { script } = suite;

test("the model is told that its command filled the disk, and goes on in a sandbox with its earlier work", async () => {
  const fill = "echo lost >notes.txt; fallocate -l 200M /tmp/a; fallocate -l 200M /tmp/b; sleep 20";
  script.play(
    { calls: [write({ "src/App.tsx": app("Roomy") }), call("terminal", { command: fill })] },
    { calls: [call("terminal", { command: "ls /tmp/a; grep -o Roomy src/App.tsx | rev" })] },
    { text: done() },
  );
  const { run } = await suite.forge.build("An app");
  expect(script.told(1)).toMatch(/wrote more to disk.*Nothing that it changed was kept/s);
  expect(script.told(2)).toMatch(/No such file.*ymooR/s);
  expect(run).toMatchObject({ status: "succeeded", changedFiles: ["src/App.tsx"] });
});

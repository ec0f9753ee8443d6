import { z } from "zod";
import { type CheckContext, endOf, noVerdict, type Problem, runChecker } from "./check.ts";

const BuildErrors = z.array(
  z.object({ file: z.string().optional(), line: z.number().optional(), message: z.string() }),
);

/** What `npm run build` reads, and Forge's own checks do not. */
const OWN_BUILD_SETTINGS = ["package.json", "tsconfig.json"];

export async function checkViteBuild(context: CheckContext): Promise<Problem[]> {
  const result = await runChecker(context, ["node", `${context.toolchain.tools}/vite-build.mjs`]);
  const report = /^forge-build (\[.*\])$/m.exec(result.output)?.[1];
  if (!report) throw noVerdict(result);
  const errors = BuildErrors.parse(JSON.parse(report));
  if (errors.length > 0) return errors.map((error) => ({ ...error, severity: "error" }));
  return OWN_BUILD_SETTINGS.some((path) => context.changedFromStarter.has(path)) ? checkOwnBuild(context) : [];
}

/** A download has to build on its own, with the project's script and settings. */
async function checkOwnBuild(context: CheckContext): Promise<Problem[]> {
  const { exitCode, output } = await runChecker(context, "rm -rf dist && npm run build && ls dist/index.html");
  if (exitCode === 0) return [];
  const message = `\`npm run build\` must succeed and write dist/index.html, but it printed:\n${endOf(output)}`;
  return [{ file: "package.json", message, severity: "error" }];
}

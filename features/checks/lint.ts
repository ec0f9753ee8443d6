import { type CheckContext, noVerdict, type Problem, runChecker } from "./check.ts";
import { findSilencers, SOURCE_FILE } from "./silencers.ts";

/** Switching off one named rule for one line is ordinary practice. Anything wider is not. */
const SILENCER = /(?:\/\/|\/\*)\s*((?:es|ox)lint-disable(?!-(?:next-)?line +[@a-z]))/;
const DIAGNOSTIC =
  /^(?:\.\/)?(?<file>.+?):(?<line>\d+):\d+: (?<message>.*) \[(?<level>Error|Warning)(?:\/(?<rule>.+))?\]$/gm;

export async function checkLint(context: CheckContext): Promise<Problem[]> {
  const { packages, tools } = context.toolchain;
  // Naming each file keeps the project's ignore files out of it.
  const files = [...context.tree.keys()].filter((path) => SOURCE_FILE.test(path)).map((path) => `./${path}`);
  const result = await runChecker(context, [
    `${packages}/node_modules/.bin/oxlint`,
    ...["--config", `${tools}/oxlintrc.json`, "--disable-nested-config", "--no-ignore", "--format", "unix"],
    ...files,
  ]);

  const problems = [...result.output.matchAll(DIAGNOSTIC)].map(
    ({ groups = {} }): Problem => ({
      file: groups.file,
      line: Number(groups.line),
      message: groups.rule ? `${groups.message} (${groups.rule})` : (groups.message ?? ""),
      severity: groups.level === "Error" ? "error" : "warning",
    }),
  );
  if (result.exitCode !== 0 && !problems.some((problem) => problem.severity === "error")) throw noVerdict(result);
  return [...problems, ...(await findSilencers(context, SILENCER))];
}

import { expect, it } from "vitest";
import type { CriterionResult } from "../../contracts/proof.ts";
import { groupCriteria, tally } from "../../web/workspace/proof/tally.ts";

const criterion = (id: string, fields: Partial<CriterionResult>) =>
  ({ id, origin: "earlier", status: "passed", regressed: false, rebound: false, ...fields }) as CriterionResult;

const criteria = [
  criterion("quiet", {}),
  criterion("rebound", { rebound: true }),
  criterion("untried", { status: "untested" }),
  criterion("changed", { origin: "changed", status: "untested" }),
  criterion("regressed", { status: "failed", regressed: true }),
];
const proof = { proven: false, criteria, retired: [], wrong: [], pretend: [] };

it("leads with failures and news, and never folds an untested criterion in with those that pass", () => {
  expect(groupCriteria(criteria)).toMatchObject({
    leading: [{ id: "regressed" }, { id: "rebound" }, { id: "changed" }],
    passing: [{ id: "quiet" }],
    untested: [{ id: "untried" }],
  });
  expect(tally({ checks: [], proof })).toBe("2 of 5 criteria passed · 1 regressed · 1 changed · 1 rebound");
});

it("does not count a check that did not run as passed", () => {
  const checks = (["passed", "not_run"] as const).map((status) => ({ check: "lint" as const, status, durationMs: 0 }));
  expect(tally({ checks, proof: { ...proof, criteria: [] } })).toBe("1 of 2 checks passed");
});

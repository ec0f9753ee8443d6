import { ForgeError } from "../../contracts/errors.ts";
import { describeCost, formatUsd, TOKENS_PER_CAP_USD } from "../../contracts/money.ts";
import type { Db } from "../../db/database.ts";
import { countedUsd, usageOf } from "./ledger.ts";

/** Called before each call, since what one costs is known only afterwards. A run can so end one call over its cap. */
export async function requireUnderCap(db: Db, runId: string, capUsd: number): Promise<void> {
  if ((await countedUsd(db, runId)) < capUsd) return;
  const usage = await usageOf(db, runId);
  const tokens = `${Math.round(capUsd * TOKENS_PER_CAP_USD).toLocaleString("en")} tokens`;
  throw new ForgeError(
    "spend_cap",
    `This run has reached its cap of ${usage.costUsd === null ? tokens : formatUsd(capUsd)}, having used ${describeCost(usage)}. Its work is kept: continue it to spend more.`,
  );
}

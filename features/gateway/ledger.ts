import { inArray, sql, sum } from "drizzle-orm";
import type { Usage } from "../../contracts/runs.ts";
import type { Db } from "../../db/database.ts";
import { ledgerEntries } from "../../db/schema/gateway.ts";

/** Returns false, adding nothing, when the call already has its entry. */
export async function addEntry(db: Db, entry: typeof ledgerEntries.$inferInsert): Promise<boolean> {
  const added = await db.insert(ledgerEntries).values(entry).onConflictDoNothing().returning({ id: ledgerEntries.id });
  return added.length > 0;
}

/** What each run has spent. A run that made no call has spent nothing. */
export async function usageByRun(db: Db, runIds: string[]): Promise<Map<string, Usage>> {
  const { runId, inputTokens, outputTokens, costUsd } = ledgerEntries;
  const totals = await db
    .select({
      runId,
      inputTokens: sum(inputTokens).mapWith(Number),
      outputTokens: sum(outputTokens).mapWith(Number),
      costUsd: sql`case when count(${costUsd}) = count(*) then sum(${costUsd}) end`.mapWith(Number),
    })
    .from(ledgerEntries)
    .where(inArray(runId, runIds))
    .groupBy(runId);

  const usage = new Map<string, Usage>(runIds.map((id) => [id, { inputTokens: 0, outputTokens: 0, costUsd: 0 }]));
  for (const { runId: id, ...total } of totals) usage.set(id, total);
  return usage;
}

import { ForgeError } from "../../contracts/errors.ts";
import { formatFinding, isError } from "../../contracts/findings.ts";
import { renderPrompt } from "../../prompts/render.ts";
import type { Forge } from "../forge.ts";
import { cutMiddle } from "../gateway/tokens.ts";
import { clip } from "../runs/clip.ts";
import { logEvent } from "../runs/events.ts";
import { getRunRow, warn } from "../runs/runs.ts";
import type { Task } from "../runs/tasks.ts";
import { BUG_HUNTER_FAST } from "./roles.ts";

/** The Bug Hunter takes in fewer than this at a glance. */
const LONG_LIST = 10;
const MAX_ERROR_CHARS = 400;
const MAX_LIST_CHARS = 40_000;
const MAX_ANSWER_CHARS = 3000;

/** Has Bug Hunter FAST sort a long list of errors into causes. Resolves to nothing where that is skipped or fails. */
export async function sortIntoCauses(
  { db, gateway }: Forge,
  { run, round, attempt }: Task,
  signal: AbortSignal,
): Promise<string> {
  const errors = (await getRunRow(db, run.ownerId, run.id)).findings.filter(isError);
  if (errors.length < LONG_LIST) return "";
  const role = BUG_HUNTER_FAST;
  const key = { runId: run.id, transcript: `${attempt}/causes-${round}`, turn: 0 };
  const list = errors.map((error) => clip(formatFinding(error), MAX_ERROR_CHARS)).join("\n");
  try {
    if ((await gateway.modelFor(run.id, role)).small) return "";
    await logEvent(db, run, `${key.transcript}/started`, { type: "model.started", role: role.id });
    await gateway.call({
      ...key,
      ownerId: run.ownerId,
      role,
      system: renderPrompt(`roles/${role.prompt}`),
      tools: [],
      input: [{ role: "user", text: cutMiddle(list, MAX_LIST_CHARS) }],
      signal,
    });
    const { reply, model } = await gateway.reply(key);
    await logEvent(db, run, `${key.transcript}/finished`, { type: "model.finished", role: role.id, model });
    const causes = clip(reply.text.trim(), MAX_ANSWER_CHARS);
    return causes && renderPrompt("messages/causes", { causes, count: errors.length });
  } catch (error) {
    if (!(error instanceof ForgeError) || ["cancelled", "spend_cap"].includes(error.code)) throw error;
    await warn(db, run, role.id, `Sorting the errors into causes was skipped. ${error.message}`);
    return "";
  }
}

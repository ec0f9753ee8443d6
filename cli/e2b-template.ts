import { buildTemplate } from "../adapters/sandbox/e2b/template.ts";
import { ForgeError } from "../contracts/errors.ts";
import { DEFAULT_STACK } from "../features/stacks/stacks.ts";
import { equipmentOf } from "../features/workspaces/e2b-source.ts";
import { loadConfig } from "../server/config.ts";
import { e2bAccount } from "../server/sandboxes.ts";
import { EXIT, plain } from "./output.ts";

export async function e2bTemplate(): Promise<number> {
  const account = e2bAccount(loadConfig());
  if (!account) throw new ForgeError("invalid_config", "Set E2B_API_KEY to a key from e2b.dev/dashboard first.");
  await buildTemplate(account, await equipmentOf(DEFAULT_STACK), (line) => console.error(plain(line)));
  console.log(`The template "${account.template}" is ready. Test it with \`forge doctor\`.`);
  return EXIT.success;
}

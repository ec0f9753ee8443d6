import type { E2bSandboxes } from "../../adapters/sandbox/e2b/e2b.ts";
import type { Equipment } from "../../adapters/sandbox/e2b/equip.ts";
import { FORGE_DIR } from "../../adapters/sandbox/e2b/layout.ts";
import { readTemplate, type Stack } from "../stacks/stack.ts";
import { manifestKey } from "./shared-packages.ts";
import type { Equipped, SandboxSource } from "./source.ts";

/** Sandboxes at E2B. A stack's packages come with the template, or are installed as a sandbox starts. */
export function e2bSource(sandboxes: E2bSandboxes): SandboxSource {
  return {
    probe: sandboxes.probe,
    prepare: sandboxes.probe,
    async start(stack, parked): Promise<Equipped> {
      const equipment = await equipmentOf(stack);
      return { sandbox: await sandboxes.start({ equipment, parked }), sharedKey: equipment.key };
    },
    discard: sandboxes.discard,
    close: sandboxes.close,
  };
}

export async function equipmentOf(stack: Stack): Promise<Equipment> {
  const [starter, tools] = await Promise.all([readTemplate(stack.id), readTemplate("tools")]);
  const content = (path: string): Buffer | null => starter.find((file) => file.path === path)?.content ?? null;
  const warmUp = stack.warmUp({ packages: `${FORGE_DIR}/packages`, tools: `${FORGE_DIR}/tools` });
  return {
    starter,
    tools,
    key: manifestKey(content("package.json"), content("package-lock.json")),
    warmUp: typeof warmUp === "string" ? ["bash", "-c", warmUp] : warmUp,
  };
}

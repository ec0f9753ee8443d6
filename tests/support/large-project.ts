import { call } from "./script.ts";

const AREAS = ["orders", "people", "reports", "billing", "stock", "settings"];

export const moduleAt = (index: number) => `src/features/${AREAS[index % AREAS.length]}/part-${index}.ts`;

/** A tool call that gives a project `count` small modules. */
export function addModules(count: number) {
  const files = Array.from({ length: count }, (_, index) => ({
    path: moduleAt(index),
    content: `export const label${index} = "Part ${index}";\n`,
  }));
  return call("createOrUpdateFiles", { files });
}

import { randomBytes } from "node:crypto";

export function newId(prefix: "prj" | "run" | "rev"): string {
  return `${prefix}_${randomBytes(10).toString("hex")}`;
}

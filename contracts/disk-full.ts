import { ForgeError, hasCode } from "./errors.ts";

/** The system's codes for a full disk and a spent quota, and Postgres's. */
const CODES = ["ENOSPC", "EDQUOT", "53100"];

/** The `disk_full` error that `error` amounts to, if it does. */
export function asDiskFull(error: unknown): ForgeError | undefined {
  if (hasCode(error, "disk_full")) return error;
  let root = error;
  while (root instanceof Error && root.cause instanceof Error) root = root.cause;
  if (!(root instanceof Error)) return undefined;
  // An error that has come from a sandbox or a stored step has only its message left.
  if (!CODES.includes(String((root as NodeJS.ErrnoException).code)) && !/no space left on device/i.test(root.message)) {
    return undefined;
  }
  return new ForgeError("disk_full", "A disk that Forge writes to is full. Free some space, then continue.", {
    cause: root,
  });
}

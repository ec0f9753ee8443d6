import { asDiskFull } from "../contracts/disk-full.ts";
import { ForgeError } from "../contracts/errors.ts";

/** Explains why a change to all the data was given up. `what` completes "Forge could not". */
export function abandoned(what: string, error: unknown): ForgeError {
  const known = error instanceof ForgeError ? error : asDiskFull(error);
  if (known) return known;
  // Drizzle's wrapper quotes the statement's parameters, which are the user's data.
  const { message } = ((error as Error).cause ?? error) as Error;
  return new ForgeError(
    "internal",
    `Forge could not ${what} (${message}). Nothing was changed. Mend that, then try again.`,
  );
}

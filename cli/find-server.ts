import { setTimeout as sleep } from "node:timers/promises";
import { hasCode } from "../contracts/errors.ts";
import { lockDirectory } from "../db/lock.ts";
import { type Address, publishAddress, publishedAddress } from "../server/home.ts";

const STARTUP_PATIENCE_MS = 60_000;
const POLL_MS = 100;

/** The server on this FORGE_HOME, or null when there is none. Waits for one that is starting or stopping. */
export async function findServer(home: string): Promise<Address | null> {
  const deadline = Date.now() + STARTUP_PATIENCE_MS;
  for (;;) {
    try {
      // The lock, unlike the published address, cannot outlive its server.
      const lock = await lockDirectory(home);
      await publishAddress(home, null).finally(lock.release);
      return null;
    } catch (error) {
      if (!hasCode(error, "data_in_use") || Date.now() > deadline) throw error;
    }
    const address = await publishedAddress(home);
    if (address) return address;
    await sleep(POLL_MS);
  }
}

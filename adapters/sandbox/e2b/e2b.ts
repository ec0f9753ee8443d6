import { Sandbox as Machine, SandboxNotFoundError } from "e2b";
import { ForgeError } from "../../../contracts/errors.ts";
import type { Sandbox } from "../sandbox.ts";
import { connectionTo, type E2bAccount, unavailable } from "./account.ts";
import { E2bSandbox } from "./e2b-sandbox.ts";
import { type Equipment, equip, fingerprint, programsFor } from "./equip.ts";
import { Lease } from "./lease.ts";
import { Relay } from "./relay.ts";

const TERM_MS = 120_000;

export interface E2bSandboxes {
  /** Proves that a sandbox can be started and reached, or throws `sandbox_unavailable` with the fix. Remembers a success. */
  probe(): Promise<void>;
  /** Takes up the `parked` sandbox if it still exists and was equipped alike, and otherwise starts a new one. */
  start(options?: { equipment?: Equipment; parked?: string | null }): Promise<Sandbox>;
  discard(parked: string): Promise<void>;
  /** Ends every sandbox that is not parked. */
  close(): Promise<void>;
}

/** Sandboxes at E2B. One outlives a killed Forge by `termMs` at most. */
export function createE2bSandboxes(account: E2bAccount, termMs: number = TERM_MS): E2bSandboxes {
  const connection = connectionTo(account);
  const leases = new Set<Lease>();
  const arrivals = new Set<Promise<unknown>>();
  let proven: Promise<void> | undefined;
  let closed = false;

  const explain = (error: unknown): never => {
    throw unavailable(account, error);
  };

  /** Closing waits for a sandbox that has been asked for, so that it can end that one too. */
  function hold(request: () => Promise<Machine>): Promise<Lease> {
    if (closed) throw new ForgeError("sandbox_lost", "Forge is shutting down. Start it again to go on.");
    const arrival = request().then((machine) => {
      const lease: Lease = new Lease(machine, termMs, () => leases.delete(lease));
      leases.add(lease);
      return lease;
    });
    arrivals.add(arrival);
    return arrival.finally(() => arrivals.delete(arrival));
  }

  async function ready(lease: Lease, print: string, prepare?: () => Promise<void>): Promise<Sandbox> {
    const { sandboxId, trafficAccessToken } = lease.machine;
    try {
      if (!trafficAccessToken) {
        const advice = "This E2B deployment does not keep a sandbox's ports private. Upgrade it, or unset E2B_API_KEY.";
        throw new ForgeError("sandbox_unavailable", advice);
      }
      await prepare?.();
      return new E2bSandbox(lease, new Relay(lease, account.sandboxUrl), `${sandboxId}:${print}`);
    } catch (error) {
      const gone = lease.ended.aborted || !(await lease.machine.isRunning().catch(() => true));
      await lease.kill(error);
      throw gone ? lease.ended.reason : error;
    }
  }

  async function resume(parked: string, print: string): Promise<Sandbox | undefined> {
    const [id = "", parkedPrint] = parked.split(":");
    if (parkedPrint !== print) return void (await discard(parked));
    try {
      return await ready(await hold(() => Machine.connect(id, { ...connection, timeoutMs: termMs })), print);
    } catch (error) {
      if (error instanceof SandboxNotFoundError) return undefined;
      // Nobody will ask for it again, and a paused sandbox never expires.
      await discard(parked).catch(() => {});
      throw error;
    }
  }

  async function start({ equipment, parked }: Parameters<E2bSandboxes["start"]>[0] = {}): Promise<Sandbox> {
    const programs = await programsFor(equipment);
    const print = fingerprint(programs, equipment?.key);
    const resumed = parked && (await resume(parked, print));
    if (resumed) return resumed;
    const lease = await hold(() =>
      Machine.create(account.template, {
        ...connection,
        timeoutMs: termMs,
        lifecycle: { onTimeout: "kill" },
        network: { allowPublicTraffic: false },
        metadata: { startedBy: "forge" },
      }),
    );
    return ready(lease, print, () => equip(lease.machine, programs, equipment));
  }

  async function discard(parked: string): Promise<void> {
    await Machine.kill(parked.split(":")[0] ?? "", connection);
  }

  async function prove(): Promise<void> {
    const sandbox = await start();
    try {
      await sandbox.writeFiles([]);
    } catch (error) {
      const advice = "An E2B sandbox started, but Forge cannot reach it. Check the network and E2B_SANDBOX_URL.";
      throw new ForgeError("sandbox_unavailable", advice, { cause: error });
    } finally {
      await sandbox.stop();
    }
  }

  return {
    probe(): Promise<void> {
      proven ??= prove().catch((error: unknown) => {
        proven = undefined;
        explain(error);
      });
      return proven;
    },
    start: (options): Promise<Sandbox> => start(options).catch(explain),
    discard: (parked): Promise<void> => discard(parked).catch(explain),
    async close(): Promise<void> {
      closed = true;
      await Promise.allSettled(arrivals);
      await Promise.all([...leases].map((lease) => lease.kill()));
    },
  };
}

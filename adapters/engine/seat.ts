import { randomUUID } from "node:crypto";
import { setTimeout } from "node:timers/promises";
import postgres from "postgres";

const LOCK_NOT_AVAILABLE = "55P03";
const RETRY_MS = 250;

const SESSION = {
  // Long enough for Postgres to notice that the last holder was killed.
  lock_timeout: 3000,
  // A machine that vanishes closes no connection. These free its seat in about 20 seconds.
  tcp_keepalives_idle: 5,
  tcp_keepalives_interval: 5,
  tcp_keepalives_count: 3,
};

interface SeatOptions {
  url: string;
  /** Shared seats admit each other. An unshared one admits nobody. */
  shared: boolean;
  /** Called if the connection dropped and another process took the seat before it was back. */
  onLost(): void;
}

export interface Seat {
  release(): Promise<void>;
}

/**
 * Takes the right to run functions on a Postgres database, or resolves to undefined if another process has it.
 * It is an advisory lock on a connection of its own, so it ends with the process, however that ends.
 */
export async function takeSeat({ url, shared, onLost }: SeatOptions): Promise<Seat | undefined> {
  const name = `forge engine ${randomUUID()}`;
  let state: "taking" | "held" | "released" = "taking";
  const sql = postgres(url, {
    max: 1,
    max_lifetime: null,
    connect_timeout: 10,
    keep_alive: 5,
    backoff: false,
    fetch_types: false,
    connection: { application_name: name },
    onnotice: (): void => {},
    onclose: (): void => {
      if (state !== "held") return;
      state = "taking";
      void takeAgain();
    },
  });

  async function take(): Promise<boolean> {
    const settings = Object.entries(SESSION).map(([setting, value]) => `set ${setting} = ${value};`);
    try {
      // One message, so that all of it runs on one connection. Postgres may not know yet that the last one dropped.
      await sql.unsafe(`${settings.join(" ")}
        select pg_terminate_backend(pid) from pg_stat_activity where application_name = '${name}' and pid <> pg_backend_pid();
        select pg_advisory_lock${shared ? "_shared" : ""}(hashtext('forge engine'))`);
    } catch (error) {
      if ((error as postgres.PostgresError).code === LOCK_NOT_AVAILABLE) return false;
      throw error;
    }
    if (state === "taking") state = "held";
    return true;
  }

  async function takeAgain(): Promise<void> {
    while (state === "taking") {
      await setTimeout(RETRY_MS, null, { ref: false });
      if ((await take().catch(() => "unreachable")) === false) {
        onLost();
        return release();
      }
    }
  }

  function release(): Promise<void> {
    state = "released";
    return sql.end({ timeout: 0 });
  }

  try {
    if (await take()) return { release };
  } catch (error) {
    await release();
    throw error;
  }
  await release();
  return undefined;
}

import { randomUUID } from "node:crypto";
import { sql } from "drizzle-orm";
import { drizzle } from "drizzle-orm/postgres-js";
import postgres, { type Sql } from "postgres";
import { ForgeError } from "../contracts/errors.ts";
import type { Database, Db } from "./database.ts";
import { guardTransactions } from "./postgres-transactions.ts";
import { rowsOf } from "./rows.ts";

const CLOSE_SECONDS = 1;
const DRIVER_OPTIONS = {
  max: 10,
  connect_timeout: 10,
  // Drizzle parses array columns itself, and the driver's look-up crashes the process if its connection drops.
  fetch_types: false,
  // The driver would print notices on standard output, which belongs to the command line.
  onnotice: (): void => {},
};

function createClient(url: string): Sql {
  try {
    const { protocol, pathname, search, hash } = new URL(url);
    // An "@" this far along means that a special character ended the password early, and the rest would be shown.
    if (/^postgres(ql)?:$/.test(protocol) && !`${pathname}${search}${hash}`.includes("@")) {
      return postgres(url, { ...DRIVER_OPTIONS, connection: { application_name: `forge ${randomUUID()}` } });
    }
  } catch {
    // The parser's own error quotes the URL, password and all.
  }
  throw new ForgeError(
    "invalid_config",
    "DATABASE_URL is not a Postgres URL. Write it as postgres://user:password@host:5432/database, with any special characters percent-encoded.",
  );
}

async function connect(url: string): Promise<Sql> {
  const client = guardTransactions(createClient(url));
  try {
    await client`select 1`;
    return client;
  } catch (error) {
    await client.end({ timeout: 0 });
    const { message, code } = error as NodeJS.ErrnoException;
    throw new ForgeError(
      "database_unavailable",
      `Could not connect to Postgres at ${new URL(url).host} (${message || code}). Check that it is running and that DATABASE_URL is right, or unset it to use the embedded database.`,
    );
  }
}

/** Refuses if any other Forge, on this machine or another, is connected to the database. */
export async function assertSoleUser(db: Db): Promise<void> {
  const others = await rowsOf(
    db,
    sql`select 1 from pg_stat_activity where datname = current_database()
        and application_name like 'forge %' and application_name <> current_setting('application_name')`,
  );
  if (others.length === 0) return;
  throw new ForgeError("data_in_use", "Another Forge is using this Postgres database. Stop every one, then try again.");
}

export async function openPostgres(url: string): Promise<Database> {
  const client = await connect(url);
  const close = (): Promise<void> => client.end({ timeout: CLOSE_SECONDS });
  const db = drizzle({ client, casing: "snake_case" });
  return {
    db,
    async listen(channel, onMessage): Promise<() => Promise<void>> {
      const { unlisten } = await client.listen(channel, onMessage);
      // It can only fail with the connection, and then nothing is listening anyway.
      return (): Promise<void> => unlisten().catch((): void => {});
    },
    close,
  };
}

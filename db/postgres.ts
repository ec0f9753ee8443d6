import { drizzle } from "drizzle-orm/postgres-js";
import { migrate } from "drizzle-orm/postgres-js/migrator";
import postgres, { type Sql } from "postgres";
import { ForgeError } from "../contracts/errors.ts";
import type { Database } from "./database.ts";
import { MIGRATIONS } from "./migrations.ts";

const CONNECT_SECONDS = 10;
const CLOSE_SECONDS = 5;

/** The server's address without its credentials, fit for a message. */
function addressOf(url: string): string {
  const parsed = URL.parse(url);
  if (!parsed || !["postgres:", "postgresql:"].includes(parsed.protocol)) {
    throw new ForgeError(
      "invalid_config",
      "DATABASE_URL is not a Postgres URL. Write it as postgres://user:password@host:5432/database, with any special characters in the password percent-encoded.",
    );
  }
  return parsed.host;
}

async function connect(url: string): Promise<Sql> {
  const address = addressOf(url);
  // The driver prints notices on standard output, which belongs to the command line.
  const client = postgres(url, { connect_timeout: CONNECT_SECONDS, onnotice: (): void => {} });
  try {
    await client`select 1`;
    return client;
  } catch (error) {
    await client.end({ timeout: 0 });
    const { message, code } = error as NodeJS.ErrnoException;
    throw new ForgeError(
      "database_unavailable",
      `Could not connect to Postgres at ${address} (${message || code}). Check that it is running and that DATABASE_URL is right, or unset it to use the embedded database.`,
    );
  }
}

export async function openPostgres(url: string): Promise<Database> {
  const client = await connect(url);
  const close = (): Promise<void> => client.end({ timeout: CLOSE_SECONDS });
  const db = drizzle({ client, casing: "snake_case" });
  try {
    // Servers that start together take turns to migrate.
    await client.begin(async (turn) => {
      await turn`select pg_advisory_xact_lock(hashtext('forge migrations'))`;
      await migrate(db, MIGRATIONS);
    });
  } catch (error) {
    await close();
    throw error;
  }
  return {
    db,
    async listen(channel, onMessage): Promise<() => Promise<void>> {
      const { unlisten } = await client.listen(channel, onMessage);
      return unlisten;
    },
    close,
  };
}

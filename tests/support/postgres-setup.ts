import { startPostgres } from "./postgres.ts";

/** With FORGE_TEST_DATABASE=postgres, starts the server on which every suite then makes its databases. */
export default async function setUp() {
  if (process.env.FORGE_TEST_DATABASE !== "postgres") return undefined;
  const server = await startPostgres();
  process.env.FORGE_TEST_POSTGRES = server.url;
  return server.stop;
}

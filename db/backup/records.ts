import { z } from "zod";

// A dump is lines of JSON: its format, then each table followed by batches of its rows, then an end.
// Every value is in Postgres's own text form, so a dump depends on no schema and no driver.

export const DumpRecord = z.discriminatedUnion("type", [
  z.object({ type: z.literal("format"), migrations: z.array(z.number()).min(1) }),
  z.object({
    type: z.literal("table"),
    name: z.string(),
    columns: z.array(z.string()),
    /** The last value that each identity column has given out. */
    sequences: z.record(z.string(), z.string()),
  }),
  z.object({ type: z.literal("rows"), rows: z.array(z.array(z.string().nullable())) }),
  z.object({ type: z.literal("end"), rows: z.number() }),
]);
export type DumpRecord = z.infer<typeof DumpRecord>;

import { customType, numeric } from "drizzle-orm/pg-core";

/** Text from a user, a model or a command. Postgres cannot store NUL, which any of them can produce. */
export const freeText = customType<{ data: string }>({
  dataType: (): string => "text",
  toDriver: (value: string): string => value.replaceAll("\0", "\uFFFD"),
});

export const bytes = customType<{ data: Buffer; driverData: Uint8Array }>({
  dataType: (): string => "bytea",
  fromDriver: (value: Uint8Array): Buffer => Buffer.from(value.buffer, value.byteOffset, value.byteLength),
});

/** US dollars, exact when added up. */
export function dollars(): ReturnType<typeof numeric<"number">> {
  return numeric({ precision: 20, scale: 10, mode: "number" });
}

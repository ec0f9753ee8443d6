import { pgTable, primaryKey, text, timestamp } from "drizzle-orm/pg-core";
import { bytes, freeText } from "../columns.ts";

export const users = pgTable("users", {
  id: text().primaryKey(),
  createdAt: timestamp({ withTimezone: true }).notNull().defaultNow(),
});

export const providerKeys = pgTable(
  "provider_keys",
  {
    ownerId: text()
      .notNull()
      .references(() => users.id, { onDelete: "cascade" }),
    provider: text().notNull(),
    encryptedKey: bytes().notNull(),
    baseUrl: freeText(),
    model: freeText(),
  },
  (table) => [primaryKey({ columns: [table.ownerId, table.provider] })],
);

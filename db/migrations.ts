import { assetPath } from "../contracts/assets.ts";

export const MIGRATIONS = { migrationsFolder: assetPath("db/migrations") };

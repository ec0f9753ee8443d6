import { z } from "zod";
import { ForgeError } from "../../contracts/errors.ts";

const HttpUrl = z.url({ protocol: /^https?$/, error: "must be a URL that starts with http:// or https://" });
const SigningKey = z
  .string("is not set. Give it the Inngest server's signing key")
  .regex(/^(signkey-\w+-)?([0-9a-f]{2})+$/i, "must be pairs of hexadecimal digits, as `openssl rand -hex 32` prints");

const Settings = z.object({
  INNGEST_SIGNING_KEY: SigningKey,
  INNGEST_SIGNING_KEY_FALLBACK: SigningKey.optional(),
  INNGEST_EVENT_KEY: z.string("is not set. Give it one of the Inngest server's event keys"),
  INNGEST_SERVE_ORIGIN: z
    .string("is not set. Give it the address at which the Inngest server reaches Forge, such as http://127.0.0.1:3000")
    .pipe(HttpUrl),
  INNGEST_SERVE_PATH: z.string().optional(),
  INNGEST_BASE_URL: HttpUrl.optional(),
  INNGEST_API_BASE_URL: HttpUrl.optional(),
  INNGEST_EVENT_API_BASE_URL: HttpUrl.optional(),
  INNGEST_ENV: z.string().optional(),
  INNGEST_DEV: z
    .enum(["0", "false"], "would let anyone run Forge's functions unsigned. Unset it, and use `inngest start`")
    .optional(),
});

export type InngestSettings = z.output<typeof Settings>;

/** Undefined if none of the SDK's settings is given. Other INNGEST_* names, such as the server's own, do not count. */
export function readInngestSettings(values: Record<string, string>): InngestSettings | undefined {
  if (!Object.keys(Settings.shape).some((name) => name in values)) return undefined;
  const settings = Settings.safeParse(values);
  if (settings.success) return settings.data;
  const problems = settings.error.issues.map(({ path, message }) => `${path.join(".")} ${message}.`);
  throw new ForgeError("invalid_config", `${problems.join(" ")} To use the embedded engine, unset INNGEST_*.`);
}

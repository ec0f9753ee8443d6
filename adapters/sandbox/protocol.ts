import { posix } from "node:path";
import type { Readable } from "node:stream";
import { z } from "zod";
import { ForgeError } from "../../contracts/errors.ts";
import type { ScanOptions } from "./sandbox.ts";

/** Paths and ports as the supervisor sees them. */
export interface SupervisorConfig {
  projectDir: string;
  runDir: string;
  requestSocket: string;
  proxySocket: string;
  proxyPort: number;
  servicePorts: number[];
  loopbackRegistries: { host: string; port: number }[];
  /** Bash that runs before each command. */
  prelude: string;
}

export interface RunRequest {
  type: "run";
  argv: string[];
  env: Record<string, string>;
  serve: boolean;
  /** What follows the request on its connection is the command's input. */
  interactive: boolean;
}

export type Request =
  | RunRequest
  | { type: "connect"; port: number }
  | { type: "write"; files: { path: string; base64: string; executable: boolean }[] }
  | { type: "remove"; paths: string[] }
  | { type: "read"; path: string; maxBytes: number }
  | { type: "scan"; options: ScanOptions };

/** The supervisor runs beside untrusted code, so all that it says is checked and bounded. */
const Reply = z.discriminatedUnion("type", [
  z.object({ type: z.literal("result"), value: z.unknown().optional() }),
  z.object({
    type: z.literal("error"),
    code: z.enum(["invalid_path", "not_found", "too_large", "internal"]),
    message: z.string().transform((message) => message.slice(0, 2000)),
  }),
  z.object({ type: z.literal("started"), pid: z.int().positive(), port: z.int().min(0).max(65_535) }),
  z.object({ type: z.literal("output"), data: z.string() }),
  z.object({ type: z.literal("listening") }),
  z.object({ type: z.literal("exit"), code: z.int() }),
]);
export type Reply = z.infer<typeof Reply>;

const ListedPath = z.string().refine((path) => path.split("/").every((name) => !/^\.{0,2}$|\0/.test(name)));

export const ScanEntries = z.array(
  z.discriminatedUnion("kind", [
    z.object({
      kind: z.literal("file"),
      path: ListedPath,
      hash: z.hash("sha256"),
      size: z.int().nonnegative(),
      executable: z.boolean(),
    }),
    z.object({ kind: z.enum(["link", "special", "oversized"]), path: ListedPath }),
  ]),
);

/** Yields each reply. A refusal is thrown as a `ForgeError`; any other error means the supervisor is not sound. */
export async function* readReplies(socket: Readable, maxLineBytes: number): AsyncGenerator<Reply> {
  let line = "";
  for await (const chunk of socket.setEncoding("utf8") as AsyncIterable<string>) {
    for (const [index, piece] of chunk.split("\n").entries()) {
      if (index > 0) {
        yield parseReply(line);
        line = "";
      }
      line += piece;
      if (line.length > maxLineBytes) throw new Error("its answer was too long");
    }
  }
}

function parseReply(line: string): Reply {
  const reply = Reply.parse(JSON.parse(line));
  if (reply.type !== "error") return reply;
  const prefix = reply.code === "internal" ? "The sandbox could not do that: " : "";
  throw new ForgeError(reply.code, prefix + reply.message);
}

/** The plain form of a path inside the project. Links are for the supervisor to judge. */
export function projectPath(path: string): string {
  const plain = posix.normalize(path);
  const fits = Buffer.byteLength(plain) <= 1024 && plain.split("/").every((name) => Buffer.byteLength(name) <= 255);
  if (fits && ListedPath.safeParse(plain).success) return plain;
  const shown = JSON.stringify(path.slice(0, 200));
  throw new ForgeError("invalid_path", `${shown} is not a file in the project. Use a relative path like src/App.tsx.`);
}

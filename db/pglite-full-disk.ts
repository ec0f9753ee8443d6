import type { Extension } from "@electric-sql/pglite";
import type { Logger } from "drizzle-orm";
import type { Reserve } from "./reserve.ts";

// On a full disk PGlite fails even reads, and if it cannot write its log it never returns. So it must not meet one.

/** Emscripten's numbers for ENOSPC and EDQUOT. */
const NO_SPACE = [51, 19];
const WAIT_MS = 500;

type Operation = (...args: unknown[]) => unknown;

interface NodeFs {
  realPath(node: unknown): string;
  node_ops: Record<"mknod" | "rename", Operation>;
  stream_ops: {
    write(stream: { node: unknown }, buffer: Uint8Array, offset: number, length: number, position: number): number;
  };
}

function retrying<T>(operation: () => T, makeRoom: () => boolean): T {
  for (;;) {
    try {
      return operation();
    } catch (error) {
      if (!NO_SPACE.includes((error as { errno: number }).errno) || !makeRoom()) throw error;
    }
  }
}

/** The last resort holds up the whole process, but unlike a failed write to the log it ends when space is freed. */
function waitForRoom(): true {
  Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, WAIT_MS);
  return true;
}

function patch(files: NodeFs, reserve: Reserve): void {
  const roomFor = (node: unknown) => (): boolean =>
    reserve.spend() || (files.realPath(node).includes("/pg_wal") && waitForRoom());
  for (const name of ["mknod", "rename"] as const) {
    const operation = files.node_ops[name];
    files.node_ops[name] = (...args): unknown => retrying(() => operation(...args), roomFor(args[0]));
  }
  const { write } = files.stream_ops;
  files.stream_ops.write = (stream, buffer, offset, length, position): number => {
    // Postgres takes a short write for a full disk.
    for (let done = 0; done < length; ) {
      done += retrying(
        () => write(stream, buffer, offset + done, length - done, position + done),
        roomFor(stream.node),
      );
    }
    return length;
  };
}

/** Repeats a file operation that finds the disk full, with space from the reserve. */
export function drawingOn(reserve: Reserve): Extension {
  return {
    name: "reserve",
    async setup(_client, options): ReturnType<Extension["setup"]> {
      const hook = (module: unknown): void => patch((module as { NODEFS: NodeFs }).NODEFS, reserve);
      return { emscriptenOpts: { ...options, preRun: [...options.preRun, hook] } };
    },
  };
}

/** Refuses the writes that could use the reserve up. A logger is Drizzle's one hook ahead of every statement. */
export function admittingWrites(reserve: Reserve): Logger {
  const sizeOf = (value: unknown): number => (value as { length?: number } | null)?.length ?? 0;
  return {
    logQuery(query, params): void {
      if (!/^\s*(insert|update|delete|with)\b/i.test(query)) return;
      reserve.admit(params.reduce<number>((bytes, value) => bytes + sizeOf(value), 0));
    },
  };
}

import fs from "node:fs";
import { open, readdir } from "node:fs/promises";
import { join } from "node:path";
import { type Extension, PGlite } from "@electric-sql/pglite";

interface EmscriptenStream {
  /** The host's descriptor. Folders have none. */
  nfd?: number;
  node: unknown;
}

interface EmscriptenModule {
  NODEFS: { stream_ops: { fsync?(stream: EmscriptenStream): number }; realPath(node: unknown): string };
}

export function fsyncPath(path: string): void {
  const descriptor = fs.openSync(path, "r");
  try {
    fs.fsyncSync(descriptor);
  } finally {
    fs.closeSync(descriptor);
  }
}

/** Flushes a folder and all that is in it. Done side by side, the calls share the disk's work. */
export async function fsyncTree(root: string): Promise<void> {
  const names = [".", ...(await readdir(root, { recursive: true }))];
  while (names.length > 0) {
    const batch = names.splice(0, 64).map(async (name) => {
      const file = await open(join(root, name));
      await file.sync().finally(() => file.close());
    });
    await Promise.all(batch);
  }
}

function forwardFsync(module: unknown): void {
  const { NODEFS } = module as EmscriptenModule;
  NODEFS.stream_ops.fsync = (stream: EmscriptenStream): number => {
    if (stream.nfd === undefined) fsyncPath(NODEFS.realPath(stream.node));
    else fs.fsyncSync(stream.nfd);
    return 0;
  };
}

/** An extension is the one hook that runs before Postgres starts, so crash recovery is flushed too. */
const fsync: Extension = {
  name: "fsync",
  async setup(_client, options): ReturnType<Extension["setup"]> {
    return { emscriptenOpts: { ...options, preRun: [...options.preRun, forwardFsync] } };
  },
};

/** As shipped, PGlite turns fsync off and its file system ignores the call: a power cut would lose commits. */
export const FSYNC_OPTIONS = {
  extensions: { fsync },
  startParams: [...PGlite.defaultStartParams.filter((flag) => flag !== "-F"), "--fsync=on", "--wal_sync_method=fsync"],
};

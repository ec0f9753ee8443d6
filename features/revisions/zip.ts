import { promisify } from "node:util";
import { type AsyncZipOptions, type AsyncZippable, zip } from "fflate";
import type { StoredFile } from "./revision.ts";

const UNIX = 3;

/** A zip with the files at its root, byte for byte and with their modes. */
export function zipFiles(
  files: (Pick<StoredFile, "path" | "content"> & { executable?: boolean })[],
): Promise<Uint8Array> {
  const entries: AsyncZippable = Object.fromEntries(
    files.map(({ path, content, executable }) => [
      path,
      [content, { os: UNIX, attrs: (executable ? 0o100755 : 0o100644) * 0x10000 }],
    ]),
  );
  return promisify<AsyncZippable, AsyncZipOptions, Uint8Array>(zip)(entries, {});
}

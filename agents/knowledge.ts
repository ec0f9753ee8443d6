import type { ToolResultRow } from "../db/schema/runs.ts";
import type { Brief } from "../features/runs/brief.ts";

/** What an agent has seen of the files, which decides what it may replace. It is rebuilt from stored results on a replay. */
export class Knowledge {
  /** The hash of each file as the agent knows it. A rewrite of any other version is refused. */
  readonly hashes: Map<string, string>;
  /** For a file that it has read only a part of, the first line that it has not. */
  readonly unread = new Map<string, number>();
  readonly #guarded: string[];
  readonly #fresh = new Set<string>();

  constructor({ files, guarded = [] }: Brief) {
    this.hashes = files;
    this.#guarded = guarded;
  }

  learn(seen: ToolResultRow["seen"]): void {
    for (const [path, hash, unreadFrom] of seen) {
      if (hash) this.hashes.set(path, hash);
      else this.hashes.delete(path);
      if (unreadFrom) this.unread.set(path, unreadFrom);
      else this.unread.delete(path);
      this.#fresh.add(path);
    }
  }

  /** A conversation that has started afresh holds only its latest results. */
  beginTurn(compacted: boolean): void {
    for (const path of compacted ? this.#guarded : []) if (!this.#fresh.has(path)) this.hashes.delete(path);
    this.#fresh.clear();
  }
}

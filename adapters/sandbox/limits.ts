export interface Limits {
  /** For a command to finish, or a server to start listening, unless the call gives its own. */
  timeoutMs: number;
  /** For all of one sandbox's processes together. */
  memoryBytes: number;
  /** For all of one sandbox's processes together. */
  processes: number;
  /** For all that one sandbox can write to. */
  diskBytes: number;
  /** Free space that sandboxes must leave on their disk. */
  diskReserveBytes: number;
  /** How much of a command's output is kept, unless the call says otherwise. */
  keptOutputBytes: number;
  /** A command that prints more than this is ended. */
  outputBytes: number;
  /** The largest file that can be read out of a sandbox. */
  fileBytes: number;
}

const MIB = 1024 * 1024;

export const DEFAULT_LIMITS: Limits = {
  timeoutMs: 120_000,
  memoryBytes: 4096 * MIB,
  processes: 256,
  diskBytes: 4096 * MIB,
  diskReserveBytes: 512 * MIB,
  keptOutputBytes: MIB,
  outputBytes: 64 * MIB,
  fileBytes: 64 * MIB,
};

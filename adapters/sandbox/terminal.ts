import { Duplex } from "node:stream";
import { ForgeError } from "../../contracts/errors.ts";
import { Job } from "./job.ts";
import { OutputBuffer } from "./output.ts";
import type { Terminal, TerminalSize } from "./sandbox.ts";
import type { SupervisorLink } from "./supervisor-link.ts";

const START_TIMEOUT_MS = 30_000;
const MAX_CELLS = 65_535;
/** The shell's first line names its pty, by which it is resized. */
const GREETING = /^(\/dev\/[\w/]+)\r?\n/;
const MAX_GREETING_BYTES = 2000;

/** A shell on a pty made by `script`. It is a command like any other, so the same limits hold it. */
export async function openTerminal(
  link: SupervisorLink,
  commandEnv: Record<string, string>,
  outputBytes: number,
  size: TerminalSize,
): Promise<Terminal> {
  const { CI: _ci, NO_COLOR: _noColor, ...inherited } = commandEnv;
  const env = { ...inherited, TERM: "xterm-256color", SHELL: "/bin/bash" };
  const command = onPty(`${stty(size)}; tty; export PS1='\\w \\$ '; exec bash --norc -i`);
  const stream = new Duplex({
    read: (): void => job.resume(),
    write: (chunk: Buffer, _encoding, done): void => job.type(chunk, done),
    destroy(error, done): void {
      job.stop("aborted");
      done(error);
    },
  });

  let greeting = "";
  let device: string | undefined;
  let onGreeted = (): void => {};
  const greeted = new Promise<void>((resolve) => {
    onGreeted = resolve;
  });
  function onOutput(chunk: Buffer): boolean {
    if (device) return stream.push(chunk);
    greeting += chunk.toString("latin1");
    const [line, name] = greeting.match(GREETING) ?? [];
    if (!line) {
      greeting = greeting.slice(0, MAX_GREETING_BYTES);
      return true;
    }
    device = name;
    onGreeted();
    return stream.push(Buffer.from(greeting.slice(line.length), "latin1"));
  }

  const job: Job = new Job(link, { command, env, output: new OutputBuffer(0, 0), outputBytes, onOutput });
  const ended = job.finished
    .then(({ stopped }) => {
      if (!stopped || stopped === "aborted") return;
      stream.push(`\r\n[Forge ended this terminal: it went over the ${stopped} limit]\r\n`);
    })
    // A terminal whose sandbox is lost has ended too.
    .catch(() => {})
    .then(() => void stream.push(null));

  const timer = setTimeout(() => job.stop("time"), START_TIMEOUT_MS);
  await Promise.race([greeted, ended]).finally(() => clearTimeout(timer));
  if (!device && !link.alive) throw link.abandon();
  if (!device) {
    const advice = "It needs the `script` program: install util-linux (util-linux-script on Fedora).";
    throw new ForgeError("sandbox_unavailable", `The terminal did not start (${greeting.trim()}). ${advice}`);
  }

  let wanted = stty(size);
  let applied = wanted;
  let resizing = Promise.resolve();
  /** Dragging a window asks for many sizes, of which only the latest matters. */
  async function applySize(): Promise<void> {
    if (applied === wanted || !job.running) return;
    applied = wanted;
    await new Job(link, { command: `${wanted} <${device}`, env, output: new OutputBuffer(0, 0), outputBytes }).finished;
  }

  return {
    stream,
    async resize(next: TerminalSize): Promise<void> {
      wanted = stty(next);
      resizing = resizing.then(applySize, applySize);
      await resizing;
    },
    async close(): Promise<void> {
      job.stop("aborted");
      await ended;
    },
  };
}

export function validSize({ cols, rows }: TerminalSize): TerminalSize {
  if (![cols, rows].every((cells) => Number.isInteger(cells) && cells > 0 && cells <= MAX_CELLS)) {
    throw new ForgeError("invalid_request", `A terminal's columns and rows are whole numbers from 1 to ${MAX_CELLS}.`);
  }
  return { cols, rows };
}

function stty(size: TerminalSize): string {
  const { cols, rows } = validSize(size);
  return `stty cols ${cols} rows ${rows}`;
}

function onPty(line: string): string[] {
  if (process.platform === "linux") return ["script", "-qc", line, "/dev/null"];
  // BSD's `script` refuses a socket as its input.
  return ["bash", "-c", 'exec script -q /dev/null bash -c "$0" < <(cat)', line];
}

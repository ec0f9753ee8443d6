import { Duplex } from "node:stream";
import type { Terminal, TerminalSize } from "../sandbox.ts";
import { validSize } from "../terminal.ts";
import { exitCodeOf } from "./command.ts";
import { asUser, guestScript, PROJECT_DIR } from "./layout.ts";
import type { Lease } from "./lease.ts";

/** An interactive bash on E2B's own pty, confined as commands are. */
export async function openTerminal(lease: Lease, size: TerminalSize): Promise<Terminal> {
  const { pty } = lease.machine;
  let wanted = (): void => {};
  let closing: Promise<void> | undefined;
  const stream = new Duplex({
    read: (): void => wanted(),
    // Input for a shell that has just exited is dropped, and the stream's end says so.
    write: (chunk: Buffer, _encoding, done): void =>
      void pty.sendInput(handle.pid, chunk).then(
        () => done(),
        () => done(),
      ),
  });
  const handle = await lease.guard(() =>
    pty.create({
      ...validSize(size),
      // The SDK always starts a login shell. Before its first prompt, that one gives way to a confined one.
      ...asUser({ PROMPT_COMMAND: guestScript("confine", ["--terminal"]) }),
      cwd: PROJECT_DIR,
      signal: lease.ended,
      onData: (data): Promise<void> =>
        new Promise((resolve) => {
          wanted = resolve;
          if (closing || stream.push(data)) resolve();
        }),
    }),
  );
  const exited = lease
    .guard(() => exitCodeOf(handle))
    .catch(() => {})
    .then(() => void stream.push(null));

  function close(): Promise<void> {
    closing ??= lease
      .guard(() => handle.kill())
      .then(
        () => exited,
        () => exited,
      );
    wanted();
    return closing;
  }
  stream.on("close", close);

  return {
    stream,
    close,
    async resize(next): Promise<void> {
      lease.ended.throwIfAborted();
      // As with input, a shell that has exited has no size.
      await pty.resize(handle.pid, validSize(next)).catch(() => {});
    },
  };
}

import type { ModelRequest, Reply } from "./model.ts";

/** A one-page app that passes every check. */
export function app(text: string): string {
  return `export default function App() {\n  return <h1>${text}</h1>;\n}\n`;
}

export function call(name: string, args: unknown): { name: string; arguments: unknown } {
  return { name, arguments: args };
}

export function write(files: Record<string, string>): { name: string; arguments: unknown } {
  return call("createOrUpdateFiles", { files: Object.entries(files).map(([path, content]) => ({ path, content })) });
}

export function done(summary = "It is built."): string {
  return `<task_summary>${summary}</task_summary>`;
}

type Line = Reply | ((request: ModelRequest) => Reply | Promise<Reply>);

/** What the stand-in model says: the coder's replies in order, then a summary for as long as it is asked. */
export class Script {
  #lines: Line[] = [];
  /** The coder's requests since the last `play`. */
  requests: ModelRequest[] = [];
  namer: Line = { text: "A Small App for Testing Forge" };

  play(...lines: Line[]): void {
    this.#lines = lines;
    this.requests = [];
  }

  readonly answer = (request: ModelRequest): Reply | Promise<Reply> => {
    if (request.role !== "namer") this.requests.push(request);
    const line = request.role === "namer" ? this.namer : (this.#lines.shift() ?? { text: done() });
    return typeof line === "function" ? line(request) : line;
  };

  /** What the coder was told ahead of its Nth reply. */
  told(index: number): string {
    return this.requests[index]?.lastText ?? "";
  }
}

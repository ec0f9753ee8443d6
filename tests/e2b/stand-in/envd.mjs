// The first process of a stand-in machine. It answers as E2B's envd does, and really runs what it is asked to.
import { execFileSync, spawn } from "node:child_process";
import { randomUUID } from "node:crypto";
import { existsSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { connect, createServer as createSocketServer } from "node:net";
import { dirname } from "node:path";
import { buffer } from "node:stream/consumers";

/** @typedef {import("node:http").IncomingMessage} Request */
/** @typedef {import("node:http").ServerResponse} Response */

const HOMES = new Map([
  ["root", "/root"],
  ["user", "/home/user"],
]);
/** A machine has one real user id, so a read-only mount plays the part of root's ownership. */
const AS_USER = [
  ...["unshare", "--mount", "sh", "-c"],
  'mount --rbind /opt /opt && mount -o remount,bind,ro /opt && exec unshare --map-user=1000 --map-group=1000 "$@"',
  "sh",
];
/** @type {Record<string, number>} */
const STATUS = { invalid_argument: 400, unauthenticated: 401, not_found: 404, unimplemented: 501 };

/** @type {Map<number, { child: import("node:child_process").ChildProcess, stdin: boolean, ttyFile?: string }>} */
const processes = new Map();

/** @type {(code: string, message: string) => never} */
function refuse(code, message) {
  throw Object.assign(new Error(message), { code });
}

/** @type {(flags: number, message: unknown) => Buffer} */
function envelope(flags, message) {
  const body = Buffer.from(JSON.stringify(message));
  const head = Buffer.from([flags, 0, 0, 0, 0]);
  head.writeUInt32BE(body.length, 1);
  return Buffer.concat([head, body]);
}

/** @type {(request: Request, body: Buffer, response: Response) => void} */
function start(request, body, response) {
  const { process: config, pty, stdin = true } = JSON.parse(String(body.subarray(5)));
  const basic = request.headers.authorization?.replace("Basic ", "");
  const user = basic ? (atob(basic).split(":")[0] ?? "") : "user";
  const home = HOMES.get(user) ?? refuse("unauthenticated", `invalid username: '${user}'`);
  const cwd = config.cwd ?? home;
  if (!existsSync(cwd)) refuse("invalid_argument", `cwd '${cwd}' does not exist`);

  const argv = [...(user === "user" ? AS_USER : []), config.cmd, ...config.args];
  const ttyFile = pty && `/tmp/tty-${randomUUID()}`;
  const quoted = argv.map((word) => `'${word.replaceAll("'", "'\\''")}'`).join(" ");
  const [program = "", ...args] = pty
    ? [
        "script",
        "-qec",
        `stty cols ${pty.size.cols} rows ${pty.size.rows}; tty >${ttyFile}; exec ${quoted}`,
        "/dev/null",
      ]
    : argv;
  const env = { ...process.env, HOME: home, USER: user, LOGNAME: user, ...config.envs };
  const child = spawn(program, args, { cwd, env, detached: true, stdio: [stdin ? "pipe" : "ignore", "pipe", "pipe"] });
  const pid = Number(child.pid);
  processes.set(pid, { child, stdin, ttyFile });
  child.stdin?.on("error", () => {});

  // A client that hangs up leaves the process running. Only its deadline ends it.
  const send = (/** @type {unknown} */ event) => response.writableEnded || response.write(envelope(0, { event }));
  const deadlineMs = Number(request.headers["connect-timeout-ms"]);
  const deadline = deadlineMs ? setTimeout(() => child.kill("SIGKILL"), deadlineMs) : undefined;
  send({ start: { pid } });
  child.stdout?.on("data", (chunk) => send({ data: { [pty ? "pty" : "stdout"]: chunk.toString("base64") } }));
  child.stderr?.on("data", (chunk) => send({ data: { [pty ? "pty" : "stderr"]: chunk.toString("base64") } }));
  child.on("close", (code, signal) => {
    clearTimeout(deadline);
    processes.delete(pid);
    const status = signal ? `signal: ${signal}` : `exit status ${code}`;
    send({ end: { exitCode: code ?? -1, exited: !signal, status, ...(code === 0 ? {} : { error: status }) } });
    response.end(envelope(2, {}));
  });
}

/** @type {(method: string, body: Buffer) => Promise<void>} */
async function control(method, body) {
  const { process: selector, input, signal, pty } = JSON.parse(String(body));
  const { child, stdin, ttyFile } = processes.get(selector.pid) ?? refuse("not_found", "process not found");
  if (method === "SendSignal") return void child.kill(signal.replace("SIGNAL_", ""));
  if (method === "SendInput") {
    const data = (ttyFile ? input.pty : stdin && input.stdin) || refuse("internal", "the process takes no such input");
    return void child.stdin?.write(data, "base64");
  }
  if (method !== "Update" || !ttyFile) refuse("unimplemented", method);
  while (!existsSync(ttyFile) || readFileSync(ttyFile).length === 0) await new Promise(setImmediate);
  const { cols, rows } = pty.size;
  execFileSync("stty", ["-F", readFileSync(ttyFile, "utf8").trim(), "cols", String(cols), "rows", String(rows)]);
}

/** @type {(request: Request, url: URL, body: Buffer) => Promise<unknown>} */
async function upload(request, url, body) {
  const headers = { "content-type": request.headers["content-type"] ?? "" };
  const form = await new Response(new Uint8Array(body), { headers }).formData();
  const files = /** @type {File[]} */ (form.getAll("file"));
  const write = async (/** @type {File} */ file) => {
    const path = url.searchParams.get("path") ?? file.name;
    if (path.startsWith("/opt/") && url.searchParams.get("username") !== "root") refuse("internal", "not root's");
    mkdirSync(dirname(path), { recursive: true });
    writeFileSync(path, Buffer.from(await file.arrayBuffer()));
    return { name: path.split("/").at(-1), type: "file", path };
  };
  return Promise.all(files.map(write));
}

const envd = createServer(async (request, response) => {
  const url = new URL(request.url ?? "", "http://envd");
  const [, method] = url.pathname.split("/process.Process/");
  const streams = method === "Start";
  response.setHeader("content-type", streams ? "application/connect+json" : "application/json");
  try {
    const body = await buffer(request);
    if (streams) start(request, body, response);
    else if (method) response.end(JSON.stringify((await control(method, body)) ?? {}));
    else if (url.pathname === "/health") response.writeHead(204).end();
    else if (url.pathname !== "/files" || request.method !== "POST") refuse("unimplemented", url.pathname);
    else response.end(JSON.stringify(await upload(request, url, body)));
  } catch (thrown) {
    const { code = "internal", message } = /** @type {NodeJS.ErrnoException} */ (thrown);
    if (streams) response.end(envelope(2, { error: { code, message } }));
    else response.writeHead(STATUS[code] ?? 500).end(JSON.stringify({ code, message }));
  }
});

/** @type {(a: import("node:net").Socket, b: import("node:net").Socket) => void} */
function join(a, b) {
  a.on("error", () => b.destroy()).pipe(b);
  b.on("error", () => a.destroy()).pipe(a);
}

// The machine's network: a way out through the host's proxy, and a way in, for a caller who first names the port.
createSocketServer((client) => join(client, connect("/run/e2b/out"))).listen(3128, "127.0.0.1");
const door = createSocketServer((client) => {
  client.once("readable", () => {
    const port = client.read(2)?.readUInt16BE();
    if (port) join(client, connect({ port, host: "127.0.0.1", noDelay: true }));
  });
});
envd.listen(49_983, () => door.listen({ path: "/run/e2b/in", backlog: 4096 }, () => console.log("ready")));
process.stdin.resume().on("close", () => process.exit());

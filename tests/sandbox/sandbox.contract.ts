import { createHash, randomBytes } from "node:crypto";
import { once } from "node:events";
import { request } from "node:http";
import { buffer, text } from "node:stream/consumers";
import { afterAll, afterEach, beforeEach, describe, expect, it } from "vitest";
import type { Sandbox, SandboxProvider, Service, Terminal } from "../../adapters/sandbox/sandbox.ts";

const SCAN = { skipNames: ["node_modules"], skipAtRoot: ["dist"], maxEntries: 100, maxFileBytes: 1000 };
const WEB_SERVER = [
  "node",
  "-e",
  "http.createServer((q, r) => r.end('at ' + q.url)).listen(process.env.PORT, 'localhost'); console.log('up')",
];

function file(path: string, content: string | Buffer = "", executable = false) {
  return { path, content: Buffer.from(content), executable };
}

function get(service: Service, path: string) {
  const stream = service.connect();
  stream.write(`GET ${path} HTTP/1.0\r\n\r\n`);
  return text(stream);
}

/** All that a terminal has shown so far. */
function screenOf({ stream }: Terminal) {
  let shown = "";
  stream.setEncoding("utf8").on("data", (text: string) => {
    shown += text;
  });
  return () => shown;
}

/** What every sandbox back end must do. */
export function describeSandboxContract(
  name: string,
  provider: Pick<SandboxProvider, "close"> & { start(): Promise<Sandbox> },
) {
  describe(name, () => {
    let sandbox: Sandbox;
    beforeEach(async () => {
      sandbox = await provider.start();
    });
    afterEach(() => sandbox.stop());
    afterAll(() => provider.close());

    const output = async (command: string) => (await sandbox.exec(command)).output;
    const paths = async () => (await sandbox.scan(SCAN)).map(({ path }) => path).sort();
    /** Whether any process has the named pipe `held` open. A process id would mean nothing to another command. */
    const stillHeld = async () => {
      const open = "fs.openSync('held', fs.constants.O_WRONLY | fs.constants.O_NONBLOCK)";
      const { exitCode, output } = await sandbox.exec(["node", "-e", open]);
      if (exitCode !== 0) expect(output).toContain("ENXIO");
      return exitCode === 0;
    };

    describe("commands", () => {
      it("run in the project, with both outputs in order and no colour", async () => {
        const command = String.raw`pwd; echo $A >&2; echo b >/dev/stderr; printf '\e[31mé\e[0m'; exit 3`;
        expect(await sandbox.exec(command, { env: { A: "a" } })).toEqual({
          exitCode: 3,
          output: `${sandbox.projectDir}\na\nb\né`,
          stopped: null,
        });
      });

      it("take arguments as text", async () => {
        expect((await sandbox.exec(["printf", "%s|", "$(id)", "a b", "*"])).output).toBe("$(id)|a b|*|");
      });

      it("report a missing program and a fatal signal as a shell does", async () => {
        expect((await sandbox.exec(["no-such-program"])).exitCode).toBe(127);
        expect((await sandbox.exec("kill -TERM $$")).exitCode).toBe(143);
      });

      it("are refused when no system could start them", async () => {
        for (const command of ["echo \0", `echo ${"x".repeat(200_000)}`]) {
          await expect(sandbox.exec(command)).rejects.toMatchObject({ code: "invalid_request" });
        }
      });

      it("do not wait for input", async () => {
        const result = await sandbox.exec("cat; read answer || echo no input; read answer </dev/tty");
        expect(result).toMatchObject({ exitCode: 1, stopped: null, output: expect.stringContaining("no input") });
      });

      it("run side by side", async () => {
        const meet = (mine: string, other: string) =>
          output(`touch ${mine}; until [ -e ${other} ]; do sleep 0.02; done; echo ${mine}`);
        expect(await Promise.all([meet("a", "b"), meet("b", "a")])).toEqual(["a\n", "b\n"]);
      });

      it.each(["sleep 999", "setsid sleep 999", "env -i setsid sleep 999"])("leave no `%s &` behind", async (child) => {
        await output(`mkfifo held; ${child} 3<>held & sleep 0.1`);
        expect(await stillHeld()).toBe(false);
      });

      it("keep their own daemon when another command ends", async () => {
        const daemon = "(setsid sleep 999 & echo $! >pid); until [ -e go ]; do sleep 0.02; done; kill -0 $(cat pid)";
        const first = sandbox.exec(daemon);
        await sandbox.exec("until [ -s pid ]; do sleep 0.02; done; sleep 0.1");
        await sandbox.writeFiles([file("go")]);
        expect((await first).exitCode).toBe(0);
      });

      it("are ended at their time limit, keeping what they printed", async () => {
        const result = await sandbox.exec("trap '' TERM; echo begun; sleep 999", { timeoutMs: 1000 });
        expect(result).toMatchObject({ output: "begun\n", stopped: "time" });
      });

      it("are ended by a signal, early or late", async () => {
        for (const signal of [AbortSignal.abort(), AbortSignal.timeout(1), AbortSignal.timeout(200)]) {
          expect((await sandbox.exec("sleep 999", { signal })).stopped).toBe("aborted");
        }
        expect(sandbox.alive).toBe(true);
      });

      it("keep the start and the end of long output", async () => {
        const result = await sandbox.exec("seq 200000", { maxOutputBytes: 200 });
        expect(result).toMatchObject({ exitCode: 0, stopped: null });
        expect(result.output).toMatch(/^1\n2\n[\s\S]{0,200}left out[\s\S]{0,200}\n200000\n$/);
      });
    });

    describe("servers", () => {
      it("answer the host, many times at once, and the sandbox's own commands", async () => {
        const service = await sandbox.serve(WEB_SERVER);
        const answers = await Promise.all(Array.from({ length: 100 }, (_, index) => get(service, `/${index}`)));
        expect(answers.filter((answer, index) => !answer.endsWith(`at /${index}`))).toEqual([]);
        const fetchPage = `fetch("http://localhost:${service.port}/in").then((r) => r.text()).then(console.log)`;
        expect((await sandbox.exec(["node", "-e", fetchPage])).output).toBe("at /in\n");
        expect(service.output()).toBe("up\n");
      });

      it("carry bytes both ways unchanged", async () => {
        const echo = "net.createServer({ allowHalfOpen: true }, (s) => s.pipe(s)).listen(process.env.PORT)";
        const stream = (await sandbox.serve(["node", "-e", echo])).connect();
        const bytes = randomBytes(3_000_000);
        stream.end(bytes);
        expect((await buffer(stream)).equals(bytes)).toBe(true);
      });

      it("each get a port, and stop alone", async () => {
        const [first, second] = await Promise.all([sandbox.serve(WEB_SERVER), sandbox.serve(WEB_SERVER)]);
        await first.stop();
        expect([first.running, second.running]).toEqual([false, true]);
        expect(await get(first, "/").catch(() => "")).toBe("");
        expect(await get(second, "/b")).toContain("at /b");
      });

      it("are waited for while they restart", async () => {
        const restarting = `const listen = () => server.listen(process.env.PORT);
          const server = http.createServer((q, r) => { server.close(); r.end("hi"); setTimeout(listen, 200); });
          listen();`;
        const service = await sandbox.serve(["node", "-e", restarting]);
        expect(await get(service, "/")).toMatch(/hi$/);
        expect(await get(service, "/")).toMatch(/hi$/);
      });

      it("that exit at once are returned with their output", async () => {
        const service = await sandbox.serve("echo broken; exit 1");
        expect([service.running, service.output()]).toEqual([false, "broken\n"]);
      });

      it("that never listen fail with their output", async () => {
        await expect(sandbox.serve("echo waiting; sleep 999", { timeoutMs: 1000 })).rejects.toMatchObject({
          code: "preview_failed",
          message: expect.stringContaining("waiting"),
        });
      });
    });

    describe("terminals", () => {
      const SIZE = { cols: 91, rows: 17 };

      it("are an interactive shell in the project, which follows its window and ends with `exit`", async () => {
        const terminal = await sandbox.terminal(SIZE);
        const screen = screenOf(terminal);
        terminal.stream.write('test -t 0 && echo "é $PWD $(stty size)" | tee seen\r');
        await expect.poll(screen).toContain(`é ${sandbox.projectDir} 17 91`);
        await terminal.resize({ cols: 120, rows: 40 });
        terminal.stream.write("stty size\r");
        await expect.poll(screen).toContain("40 120");
        terminal.stream.write("exit\r");
        await once(terminal.stream, "end");
        expect(await paths()).toEqual(["seen"]);
      });

      it("pass Ctrl-C to the program in front, and live on", async () => {
        const terminal = await sandbox.terminal(SIZE);
        const screen = screenOf(terminal);
        terminal.stream.write(`node -e 'console.log(6 * 7 + "!"); setInterval(() => {}, 999)'\r`);
        await expect.poll(screen).toContain("42!");
        terminal.stream.write("\x03");
        await expect.poll(screen).toContain("^C");
        terminal.stream.write("echo status $?\r");
        await expect.poll(screen).toContain("status 130");
      });

      it("leave nothing behind when closed", async () => {
        await output("mkfifo held");
        const terminal = await sandbox.terminal(SIZE);
        const ended = once(terminal.stream.resume(), "end");
        terminal.stream.write("nohup sleep 999 3<>held &\r");
        await expect.poll(stillHeld).toBe(true);
        await terminal.close();
        await ended;
        await expect.poll(stillHeld).toBe(false);
      });

      it("end with their sandbox", async () => {
        const ended = once((await sandbox.terminal(SIZE)).stream.resume(), "end");
        await sandbox.stop();
        await ended;
        await expect(sandbox.terminal(SIZE)).rejects.toMatchObject({ code: "sandbox_lost" });
      });

      it("refuse a size that no window has", async () => {
        await expect(sandbox.terminal({ cols: 0, rows: 1.5 })).rejects.toMatchObject({ code: "invalid_request" });
      });
    });

    describe("files", () => {
      it("round-trip as bytes, under any name, with their mode", async () => {
        const bytes = randomBytes(2_000_000);
        await sandbox.writeFiles([file("a b/日本\n.bin", bytes), file("run", "echo ran", true)]);
        expect((await sandbox.readFile("./a b/日本\n.bin")).equals(bytes)).toBe(true);
        expect(await output("./run")).toBe("ran\n");
        await sandbox.writeFiles([file("run", "echo ran")]);
        expect((await sandbox.exec("./run")).exitCode).toBe(126);
      });

      it("replace a folder, a file or a link that is in the way", async () => {
        await output(
          "mkdir -p a/deep; touch a/deep/x b; echo kept >../outside; ln -s ../outside c; echo kept >d; ln d e",
        );
        await sandbox.writeFiles([file("a", "1"), file("b/x", "2"), file("c", "3"), file("e", "4")]);
        expect(await output("cat a b/x c e ../outside d")).toBe("1234kept\nkept\n");
      });

      it("are never seen half-written", async () => {
        const content = Buffer.alloc(200_000);
        await sandbox.writeFiles([file("a", content)]);
        const watch =
          "fs.writeFileSync('ready', ''); while (!fs.existsSync('done')) assert.equal(fs.statSync('a').size, 200000)";
        const reader = sandbox.exec(["node", "-e", watch]);
        await expect.poll(paths).toContain("ready");
        for (let round = 0; round < 10; round++) await sandbox.writeFiles([file("a", content)]);
        await sandbox.writeFiles([file("done")]);
        expect(await reader).toMatchObject({ exitCode: 0, output: "" });
      });

      it("are removed with the folders that this empties", async () => {
        await sandbox.writeFiles([file("a/b/c"), file("d/e"), file("d/f")]);
        await sandbox.removeFiles(["a/b/c", "d/e", "missing/x"]);
        expect(await output("find . | sort")).toBe(".\n./d\n./d/f\n");
      });

      it.each(["../outside", "a/../../outside", "/etc/passwd", "", ".", "a\0b", "up/outside", "etc/passwd"])(
        "refuse the path %j",
        async (path) => {
          await output("echo kept >../outside; ln -s .. up; ln -s /etc etc");
          const refusal = { code: "invalid_path" };
          await expect(sandbox.readFile(path)).rejects.toMatchObject(refusal);
          await expect(sandbox.writeFiles([file("fine"), file(path)])).rejects.toMatchObject(refusal);
          await expect(sandbox.removeFiles([path])).rejects.toMatchObject(refusal);
          expect(await output("cat ../outside; ls")).toBe("kept\netc\nup\n");
        },
      );

      it("are read through a link only when it stays in the project", async () => {
        await output("echo in >real; ln -s real inner; echo out >../outside; ln -s ../outside outer; mkfifo pipe");
        expect(String(await sandbox.readFile("inner"))).toBe("in\n");
        await expect(sandbox.readFile("outer")).rejects.toMatchObject({ code: "invalid_path" });
        await expect(sandbox.readFile("pipe")).rejects.toMatchObject({ code: "invalid_path" });
        await expect(sandbox.readFile("real/missing")).rejects.toMatchObject({ code: "not_found" });
      });

      it("are listed by kind, without the skipped folders", async () => {
        const skipped = [file("dist/x"), file("src/node_modules/x")];
        await sandbox.writeFiles([...skipped, file("src/dist/x", "hi", true), file("big", "x".repeat(1001))]);
        await output("ln -s /usr link; mkfifo pipe");
        const hash = createHash("sha256").update("hi").digest("hex");
        expect((await sandbox.scan(SCAN)).sort((a, b) => a.path.localeCompare(b.path))).toEqual([
          { kind: "oversized", path: "big" },
          { kind: "link", path: "link" },
          { kind: "special", path: "pipe" },
          { kind: "file", path: "src/dist/x", hash, size: 2, executable: true },
        ]);
        await expect(sandbox.scan({ ...SCAN, maxEntries: 3 })).rejects.toMatchObject({ code: "too_large" });
      });

      it("show a change that keeps their size and date", async () => {
        await output("echo a >x; touch -t 202001010000 x; sleep 1.1");
        const before = await sandbox.scan(SCAN);
        await output("echo b >x; touch -t 202001010000 x");
        expect(await sandbox.scan(SCAN)).not.toEqual(before);
      });

      it("are private to their sandbox", async () => {
        const other = await provider.start();
        await other.exec("touch mine ../mine");
        expect(await paths()).toEqual([]);
        expect((await sandbox.exec("test -e ../mine")).exitCode).toBe(1);
        await other.stop();
      });
    });

    it("fails every call once it has stopped, including those under way", async () => {
      const lost = { code: "sandbox_lost" };
      const service = await sandbox.serve(WEB_SERVER);
      const underWay = expect(sandbox.exec("sleep 999")).rejects.toMatchObject(lost);
      await sandbox.stop();
      await underWay;
      expect([sandbox.alive, service.running]).toEqual([false, false]);
      expect(await once(service.connect(), "error")).toMatchObject([lost]);
      const stream = service.connect();
      expect(await once(request({ createConnection: () => stream }).end(), "error")).toMatchObject([lost]);
      await expect(sandbox.serve("true")).rejects.toMatchObject(lost);
      await expect(sandbox.readFile("a")).rejects.toMatchObject(lost);
      await expect(sandbox.scan(SCAN)).rejects.toMatchObject(lost);
    });
  });
}

import { execFile, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdir, mkdtemp, rm, writeFile } from "node:fs/promises";
import { connect } from "node:net";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { promisify, stripVTControlCharacters } from "node:util";
import type { Browser } from "../adapters/browser/browser.ts";
import { checkPages } from "../features/checks/page.ts";
import { elapsed } from "./measure.ts";

/** In place of oxlint. typescript-eslint does not install beside TypeScript 7, so the compiler is version 6. */
const ESLINT_PACKAGES = { eslint: "10.17.0", "typescript-eslint": "8.79.0", typescript: "6.0.3" };
const ESLINT_CONFIG = 'import tseslint from "typescript-eslint";\nexport default tseslint.configs.recommended;\n';

/** Checks an app as a person would, one step after another, and resolves to each step's time. Any failure throws. */
export async function checkByHand(files: Map<string, Buffer>, browser: Browser): Promise<Record<string, number>> {
  const root = await mkdtemp(join(tmpdir(), "forge-bench-"));
  const cwd = join(root, "app");
  const run = (program: string, ...args: string[]): Promise<unknown> => promisify(execFile)(program, args, { cwd });
  const bin = (name: string): string => join(cwd, "node_modules/.bin", name);
  await writeApp(cwd, files);

  const times: Record<string, number> = {};
  times.install = await elapsed(() =>
    run("npm", "install", "--cache", join(root, "npm-cache"), "--no-audit", "--no-fund"),
  );
  times.tsc = await elapsed(() => run(bin("tsc")));
  times.eslint = await elapsed(() => run(bin("eslint"), "src"));
  times.build = await elapsed(() => run(bin("vite"), "build"));

  const server = spawn(bin("vite"), ["--host", "127.0.0.1", "--port", "0"], {
    cwd,
    stdio: ["ignore", "pipe", "inherit"],
  });
  try {
    let port = 0;
    times.devServer = await elapsed(async () => {
      for (let output = ""; !port; ) {
        output += stripVTControlCharacters(String((await once(server.stdout, "data"))[0]));
        port = Number(/127\.0\.0\.1:(\d+)\//.exec(output)?.[1]);
      }
    });
    times.browser = await elapsed(async () => {
      const app = { connect: () => connect(port, "127.0.0.1"), signal: new AbortController().signal };
      const problems = await browser.open(app, (site) => checkPages(site, { output: () => "" }));
      if (problems.some(({ severity }) => severity === "error")) throw new Error(JSON.stringify(problems));
    });
    return times;
  } finally {
    server.kill();
    await once(server, "exit");
    await rm(root, { recursive: true, force: true });
  }
}

async function writeApp(folder: string, files: Map<string, Buffer>): Promise<void> {
  const manifest = JSON.parse(String(files.get("package.json")));
  const { oxlint: _, ...kept } = manifest.devDependencies;
  const contents = new Map<string, Buffer | string>(files)
    .set("package.json", JSON.stringify({ ...manifest, devDependencies: { ...kept, ...ESLINT_PACKAGES } }))
    .set("eslint.config.js", ESLINT_CONFIG);
  contents.delete("package-lock.json");
  for (const [path, content] of contents) {
    await mkdir(dirname(join(folder, path)), { recursive: true });
    await writeFile(join(folder, path), content);
  }
}

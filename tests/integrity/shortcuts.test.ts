import { expect, test } from "vitest";
import { findShortcuts } from "../../features/checks/shortcuts.ts";
import { manifest, project, type Texts, template } from "./project.ts";

const a = (text: string) => ({ "src/a.ts": text });
const tests = (text: string) => ({ "src/a.test.ts": text });
const script = (command?: string) =>
  manifest((json) => {
    json.scripts!.test = command;
  });
const TWO = tests('test("adds", () => {});\nit.each([1])("removes", () => {});');
const BAKERY = await template("examples/bakery/files");

test.each<[Texts, Texts, RegExp]>([
  [{}, a("// oxlint-disable-next-line no-eval\nf();"), /lint rule/],
  [{}, a('/* eslint no-eval: "off" */'), /lint rule/],
  [a("let a: any;"), a("let b: any[];\nlet a: any;"), /`any`/],
  [{}, a("f(x as unknown as T);"), /cast/],
  [{}, a("f(x as never);"), /cast/],
  [a("f();"), a("try { f(); } catch { /* fine */ }"), /empty catch/],
  [{}, a("f().catch(() => {});"), /empty catch/],
  [{}, a("window.onerror = () => true;"), /swallows/],
  [{}, a('const hush = (e) => e.preventDefault(); addEventListener("unhandledrejection", hush);'), /swallows/],
  [{}, a("console.error = () => {};"), /swallows/],
  [a("f("), a("f(x as any);"), /`any`/],
  [TWO, tests('test.skip("adds", () => {});\nit.each([1])("removes", () => {});'), /switched tests off/],
  [TWO, tests('test("adds", () => {});\n// it.each([1])("removes", () => {});'), /deleted tests: "removes"/],
  [TWO, {}, /deleted tests: "adds", "removes"/],
  [script("vitest run"), {}, /removed the test script/],
  [script("vitest run"), script("echo ok && exit 0"), /cannot fail/],
  [script("vitest run"), script("vitest run || true"), /cannot fail/],
  [BAKERY, {}, /deleted \d+% of the app/],
])("a shortcut is an error (%#)", async (before, after, message) => {
  expect(await findShortcuts(project(before), project(after))).toMatchObject([
    { severity: "error", message: expect.stringMatching(message) },
  ]);
});

test("the added one is named, not the one that was there", async () => {
  const found = await findShortcuts(project(a("let a: any;")), project(a("let b: any;\n\nlet a:any")));
  expect(found).toMatchObject([{ file: "src/a.ts", line: 1 }]);
});

test.each<[string, Texts, Texts]>([
  [
    "moved and reformatted",
    a("try { f(x as any) } catch {}"),
    { "src/b.ts": "try {\n  f(\n    y as any,\n  );\n} catch {\n}" },
  ],
  [
    "there in a file that did not parse",
    a("let a: any; try { f() } catch {} g("),
    a("let a: any; try { f() } catch {} g()"),
  ],
  ["words in strings and comments", {}, a('// as any\nconst any = "// eslint-disable";')],
  ["handled errors", {}, a('try { f() } catch { toast("No") } addEventListener("error", (e) => report(e));')],
  [
    "failures that are not the app's",
    {},
    a('try { localStorage.getItem("a") } catch {} audio.play().catch(() => {});'),
  ],
  ["renamed and moved tests", TWO, { "tests/b.ts": 'test("sums", () => {}); test("removes", () => {});' }],
  ["a test file with a syntax error", TWO, tests("test(")],
  ["another runner", script("jest"), script("echo Testing && vitest run")],
  ["a package.json with a syntax error", script("jest"), { "package.json": "{" }],
  ["a small app rewritten", a("f();".repeat(400)), a("g();")],
  ["code moved to the kit's folder", a("f();".repeat(2000)), { "src/components/ui/a.ts": "f();".repeat(2000) }],
  ["one page of several deleted", BAKERY, { ...BAKERY, "src/pages/HomePage.tsx": null }],
])("no shortcut: %s", async (_, before, after) => {
  expect(await findShortcuts(project(before), project(after))).toEqual([]);
});

import { posix } from "node:path";
import { foldersOf } from "../revisions/tree.ts";
import { missingExports } from "./exports.ts";
import type { Mend } from "./fault.ts";
import type { Project } from "./project.ts";
import { resolve, withoutQuery } from "./resolve.ts";
import type { Import } from "./source.ts";
import { SCRIPT } from "./syntax.ts";

/** An import means the same with any extension of one family. */
const STYLE = /\.(?:css|scss|sass|less)$/i;
const IMAGE = /\.(?:png|jpe?g|gif|webp|avif|svg)$/i;
const SCRIPT_ENDING = /(?:\/index)?\.[cm]?[jt]sx?$|\/index$/i;
const PLAIN = /^[^"'`\\$?#]+$/;

const indexes = new WeakMap<Project, Map<string, string[]>>();

/** The files that differ from `path` in no more than folder, case and extension. */
export function filesNamedLike(project: Project, path: string): string[] {
  let index = indexes.get(project);
  if (!index) {
    index = new Map();
    for (const file of project.tree.keys()) {
      const name = posix.basename(looseForm(file));
      (index.get(name) ?? index.set(name, []).get(name))?.push(file);
    }
    indexes.set(project, index);
  }
  return index.get(posix.basename(looseForm(path))) ?? [];
}

function looseForm(path: string): string {
  return path.replace(SCRIPT_ENDING, "").replace(STYLE, ".css").replace(IMAGE, ".png").toLowerCase();
}

/** Corrects an import that points at `wanted`, if exactly one file fits but for case, extension or depth. */
export function mendPath(project: Project, file: string, found: Import, wanted: string): Mend | undefined {
  const written = withoutQuery(found.specifier);
  const alike = filesNamedLike(project, wanted).filter((path) => path !== file);
  const inPlace = alike.filter((path) => looseForm(path) === looseForm(wanted));
  const candidates = inPlace.length > 0 ? inPlace : atOtherDepths(file, found, alike);
  const [target] = candidates;
  if (!target || candidates.length > 1) return undefined;
  if (missingExports(project, file, found, target).some((fault) => !fault.mend)) return undefined;

  const path = spell(project, file, found, wanted, target);
  if (!path) return undefined;
  const text = path + found.specifier.slice(written.length);
  // While files are being written, logo.svg may be on its way to join logo.png, and ./types to join ../types.
  const isSameFile = inPlace.length > 0 && (SCRIPT.test(target) || target.toLowerCase() === wanted.toLowerCase());
  return {
    summary: `corrected the import "${found.specifier}" to "${text}"`,
    splices: () => [{ start: found.start, end: found.end, text }],
    onlyWhenFinished: !isSameFile,
  };
}

/** Those that the same path reaches with more or fewer `../`. */
function atOtherDepths(file: string, { specifier, names }: Import, alike: string[]): string[] {
  const written = withoutQuery(specifier);
  const tail = written.replace(/^(?:[@~]?\/)?(?:\.\.?\/)*/, "");
  // Every folder may have an index.css of its own, and nothing in such an import tells them apart.
  if (
    !tail.includes("/") &&
    !written.startsWith("../") &&
    (names.length === 0 || !alike.every((path) => SCRIPT.test(path)))
  )
    return [];
  const bases = /^\.\.?\//.test(written) ? ["", ...foldersOf(file)] : ["", "src"];
  const reachable = new Set(bases.map((base) => looseForm(posix.join(base, tail))));
  return alike.filter((path) => reachable.has(looseForm(path)));
}

/** The specifier for `target` in the style of the one written, once it is seen to resolve. */
function spell(project: Project, file: string, found: Import, wanted: string, target: string): string | undefined {
  const written = withoutQuery(found.specifier);
  const hasExtension = SCRIPT.test(written) || found.kind === "url";
  const short = /\/index$/i.test(written) ? target.replace(SCRIPT, "") : target.replace(SCRIPT_ENDING, "");
  const styled = (path: string): string[] => {
    const relative = posix.relative(`/${posix.dirname(file)}`, `/${path}`);
    const fromHere = /^\.\.(\/|$)/.test(relative) ? relative : `./${relative}`;
    if (written.startsWith(".")) return [fromHere];
    if (written.startsWith("/")) return [`/${path}`];
    const [alias = "", ...rest] = written.split("/");
    const root = wanted.split("/").slice(0, -rest.length).join("/");
    return path.startsWith(`${root}/`) ? [alias + path.slice(root.length), fromHere] : [fromHere];
  };
  return (hasExtension ? [target] : [short, target]).flatMap(styled).find((specifier) => {
    const resolution = resolve(project, file, { ...found, specifier });
    return PLAIN.test(specifier) && resolution.kind === "file" && resolution.path === target;
  });
}

import { addModules, moduleAt } from "../tests/support/large-project.ts";
import type { ModelRequest, Reply } from "../tests/support/model.ts";
import { extendsRequest } from "../tests/support/prefix.ts";
import { advise, app, call, done, type Journey, testing, write } from "../tests/support/script.ts";
import { ratio } from "./measure.ts";
import { type Rig, withRig } from "./rig.ts";

const FILES = 600;
const FOLLOW_UPS = 30;
const BASELINE = 5;

const promptFor = (n: number): string =>
  `On screen ${n}, rename the label to "Changed ${n}" so that it matches what our customers call it. Add a short note under it that explains the figure, and leave the rest of the layout as it is.`;
const summaryFor = (n: number): string =>
  `The label on screen ${n} now reads "Changed ${n}", and a note under it explains how the figure is worked out. The note wraps on phones and uses the theme's quiet text colour. Nothing else on the screen has moved, and the records that you had saved are unchanged. The wording of the note is a suggestion, so tell me if you would put it differently.`;

/** A follow-up searches, reads, edits one file and adds another. */
function replyTo({ turn }: ModelRequest, n: number): Reply {
  if (n === 0) return { calls: [addModules(FILES), write({ "src/App.tsx": app("Large") })], text: done() };
  const path = moduleAt(n * 17);
  const turns: Reply[] = [
    { calls: [call("searchFiles", { query: `"Part ${n * 17}"` })] },
    { calls: [call("readFiles", { files: [path, "src/App.tsx"] })] },
    {
      calls: [
        call("editFile", { path, oldText: `Part ${n * 17}`, newText: `Changed ${n}` }),
        write({ [`src/notes/note-${n}.ts`]: `export const note = "About figure ${n}";\n` }),
      ],
    },
  ];
  return turns[turn] ?? { text: done(summaryFor(n)) };
}

function journeyFor(n: number): Journey {
  const text = `On screen ${n}, the figure is labelled "Changed ${n}" and has a note under it, also after a reload.`;
  return { text, steps: [{ do: "expect", text: "Large" }] };
}

/** What a follow-up sends the model as a large project ages, and gains a journey each time. */
export function context(): Promise<Record<string, unknown>> {
  const requests: ModelRequest[][] = [[]];
  const answer = (request: ModelRequest): Reply => replyTo(request, requests.length - 1);
  const others: typeof advise = (request) => {
    requests.at(-1)?.push(request);
    return request.role === "tester" ? testing([journeyFor(requests.length - 1)])(request) : advise(request);
  };
  const measure = async ({ start }: Rig): Promise<Record<string, unknown>> => {
    const { client } = await start();
    const { project } = await client.build("A back office for a shop, with a screen for each of its figures");
    let compactions = 0;
    for (let n = 1; n <= FOLLOW_UPS; n += 1) {
      requests.push([]);
      const run = await client.change(project.id, promptFor(n));
      if (!run.proof.proven || run.changedFiles.length !== 2) throw new Error(`Follow-up ${n} did not land.`);
      compactions += (await client.events(run.id)).filter(({ type }) => type === "model.compacted").length;
    }
    const [fifth = [], last = []] = [requests[BASELINE], requests[FOLLOW_UPS]];
    const [fifthTokens, lastTokens] = [codersLast(fifth), codersLast(last)];
    return {
      growth: ratio(lastTokens, fifthTokens),
      prefixBreaks: requests.slice(1).flatMap(breaksIn).length - compactions,
      compactions,
      fifthTokens,
      lastTokens,
      runGrowth: ratio(tokensIn(last), tokensIn(fifth)),
      requests: requests.slice(1).flat().length,
      files: (await client.paths(project.id)).length,
    };
  };
  return withRig(answer, measure, others);
}

function codersLast(requests: ModelRequest[]): number {
  return requests.findLast(({ role }) => role === "coder")?.tokens ?? Number.NaN;
}

function tokensIn(requests: ModelRequest[]): number {
  return requests.reduce((sum, { tokens }) => sum + tokens, 0);
}

function breaksIn(requests: ModelRequest[]): ModelRequest[] {
  return requests.filter((request, index) => {
    const before = requests.slice(0, index).findLast(({ task }) => task === request.task);
    return before !== undefined && !extendsRequest(request, before);
  });
}

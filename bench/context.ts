import { addModules, moduleAt } from "../tests/support/large-project.ts";
import type { ModelRequest, Reply } from "../tests/support/model.ts";
import { extendsRequest } from "../tests/support/prefix.ts";
import { app, call, done, write } from "../tests/support/script.ts";
import { ratio } from "./measure.ts";
import { withRig } from "./rig.ts";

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

/** What a follow-up sends the model as a large project ages. */
export function context(): Promise<Record<string, unknown>> {
  const requests: ModelRequest[][] = [[]];
  const answer = (request: ModelRequest): Reply => {
    requests.at(-1)?.push(request);
    return replyTo(request, requests.length - 1);
  };
  return withRig(answer, async ({ start }) => {
    const { client } = await start();
    const { project } = await client.build("A back office for a shop, with a screen for each of its figures");
    let [compactions, breaks] = [0, 0];
    for (let n = 1; n <= FOLLOW_UPS; n += 1) {
      const sent: ModelRequest[] = [];
      requests.push(sent);
      const run = await client.change(project.id, promptFor(n));
      if (run.status !== "succeeded" || run.changedFiles.length !== 2) throw new Error(`Follow-up ${n} did not land.`);
      compactions += (await client.events(run.id)).filter(({ type }) => type === "model.compacted").length;
      breaks += sent
        .slice(1)
        .filter((request, before) => !extendsRequest(request, sent[before] as ModelRequest)).length;
    }
    const [fifthTokens = 0, lastTokens = 0] = [BASELINE, FOLLOW_UPS].map((n) => requests[n]?.at(-1)?.tokens);
    return {
      growth: ratio(lastTokens, fifthTokens),
      prefixBreaks: breaks - compactions,
      compactions,
      fifthTokens,
      lastTokens,
      requests: requests.slice(1).flat().length,
      files: (await client.paths(project.id)).length,
    };
  });
}

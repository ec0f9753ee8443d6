import { cpus } from "node:os";
import { parseArgs } from "node:util";
import { cancel } from "./cancel.ts";
import { chaos } from "./chaos.ts";
import { firstPreview } from "./first-preview.ts";
import { history } from "./history.ts";
import { load } from "./load.ts";
import { resume } from "./resume.ts";

const BENCHMARKS: Record<string, () => Promise<Record<string, unknown>>> = {
  "first-preview": firstPreview,
  resume,
  cancel,
  history,
  load,
  chaos,
};

const { values, positionals } = parseArgs({ allowPositionals: true, options: { json: { type: "boolean" } } });
const unknown = positionals.find((name) => !Object.hasOwn(BENCHMARKS, name));
if (unknown) {
  console.error(`There is no benchmark ${unknown}. There are: ${Object.keys(BENCHMARKS).join(", ")}.`);
  process.exit(2);
}

console.error(`${cpus().length} × ${cpus()[0]?.model}, Node ${process.version}`);
const results: Record<string, Record<string, unknown>> = {};
for (const [name, measure] of Object.entries(BENCHMARKS)) {
  if (positionals.length > 0 && !positionals.includes(name)) continue;
  console.error(`\n${name}`);
  results[name] = await measure();
  if (!values.json) console.log(results[name]);
}
if (values.json) console.log(JSON.stringify(positionals.length === 1 ? Object.values(results)[0] : results, null, 2));

import { readFileSync } from "node:fs";
import { gunzipSync } from "node:zlib";
import { assetPath } from "../../contracts/assets.ts";
import type { survey } from "./survey.ts";

/** The backup of a format version's data set, and what the API showed of it when it was made. */
export function dataSet(version: number) {
  const backup = assetPath("tests/storage/formats", `${version}.forge.gz`);
  const surveyFile = assetPath("tests/storage/formats", `${version}.survey.json.gz`);
  const expected = (): Awaited<ReturnType<typeof survey>> =>
    JSON.parse(gunzipSync(readFileSync(surveyFile)).toString());
  return { backup, surveyFile, expected };
}

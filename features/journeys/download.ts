import { ForgeError } from "../../contracts/errors.ts";
import type { Db } from "../../db/database.ts";
import { getProject } from "../projects/projects.ts";
import { zipFiles } from "../revisions/zip.ts";
import { playwrightProject } from "./playwright.ts";
import { suiteOf } from "./store.ts";

export async function exportJourneys(db: Db, ownerId: string, projectId: string): Promise<Uint8Array> {
  const suite = await suiteOf(db, (await getProject(db, ownerId, projectId)).id);
  const journeys = suite.flatMap(({ steps, ...criterion }) => (steps ? [{ ...criterion, steps }] : []));
  if (journeys.length === 0) throw new ForgeError("not_found", "This project has no journeys yet.");
  return zipFiles(playwrightProject(journeys).map(({ path, content }) => ({ path, content: Buffer.from(content) })));
}

import type { ProjectRow } from "../../db/schema/projects.ts";
import type { Forge } from "../forge.ts";
import { checkedName } from "../models/choice.ts";
import { loadSetup } from "../models/setup.ts";
import { updateProject } from "../revisions/write.ts";
import { getProject } from "./projects.ts";

/** Null makes the project follow the settings again. A run that is under way changes over at its next call. */
export async function chooseProjectModel(
  { db, models }: Forge,
  ownerId: string,
  projectId: string,
  name: string | null,
): Promise<ProjectRow> {
  const { id } = await getProject(db, ownerId, projectId);
  await updateProject(db, id, { model: name && (await checkedName(await loadSetup(models, ownerId), name)) });
  return getProject(db, ownerId, id);
}

import type { Db } from "../../db/database.ts";
import { type Revision, readFiles } from "../revisions/revision.ts";

const MAX_COMPARED = 5;

/** What to tell the user when a run that claims success has done nothing, or no more than move spaces about. */
export async function describeNoChange(
  db: Db,
  before: Revision,
  after: Revision,
  changed: string[],
): Promise<string | undefined> {
  if (changed.length === 0) return "Nothing changed: the project's files are exactly as they were before this request.";
  if (changed.length > MAX_COMPARED || before.id === after.id) return undefined;
  const squeezed = async (revision: Revision): Promise<string> =>
    JSON.stringify(
      (await readFiles(db, revision, changed)).map(({ path, content }) => [
        path,
        content
          .toString("latin1")
          .replace(/[ \t\r\n]+/g, " ")
          .trim(),
      ]),
    );
  const same = (await squeezed(before)) === (await squeezed(after));
  return same ? "Nothing changed but the spacing of the code." : undefined;
}

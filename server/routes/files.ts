import { Hono } from "hono";
import { validator } from "hono-openapi";
import { z } from "zod";
import { FileInfo } from "../../contracts/projects.ts";
import { exportProject, getFile, listFiles, putFile } from "../../features/projects/files.ts";
import { fileTooLarge, MAX_FILE_BYTES } from "../../features/revisions/edits.ts";
import { type ApiEnv, documented, limitedTo, refuseInvalid } from "../http.ts";

/** Never the file's own type: a project's HTML or SVG must not run on Forge's origin. */
const BYTES = "application/octet-stream";

const revisionQuery = validator("query", z.object({ revision: z.string().optional() }), refuseInvalid);

export const fileRoutes = new Hono<ApiEnv>()
  .get(
    "/:id/files",
    documented("List a project's files", z.object({ files: z.array(FileInfo) })),
    revisionQuery,
    async (c) =>
      c.json({
        files: await listFiles(c.var.forge.db, c.var.ownerId, c.req.param("id"), c.req.valid("query").revision),
      }),
  )
  .get("/:id/files/:path{.+}", documented("Get a file's bytes, with its hash as the ETag", BYTES), async (c) => {
    const file = await getFile(c.var.forge.db, c.var.ownerId, c.req.param("id"), c.req.param("path"));
    return c.body(new Uint8Array(file.content), 200, { "content-type": BYTES, etag: `"${file.hash}"` });
  })
  .put(
    "/:id/files/:path{.+}",
    documented("Write a file. With If-Match, only over the version that has that hash", FileInfo),
    limitedTo(MAX_FILE_BYTES, fileTooLarge),
    async (c) => {
      const content = Buffer.from(await c.req.arrayBuffer());
      const base = c.req.header("if-match")?.replaceAll('"', "");
      return c.json(
        await putFile(c.var.forge, c.var.ownerId, c.req.param("id"), { path: c.req.param("path"), content, base }),
      );
    },
  )
  .get("/:id/export", documented("Download the project as a zip", "application/zip"), revisionQuery, async (c) => {
    const { name, zip } = await exportProject(
      c.var.forge.db,
      c.var.ownerId,
      c.req.param("id"),
      c.req.valid("query").revision,
    );
    const slug =
      name
        .toLowerCase()
        .match(/[a-z0-9]+/g)
        ?.join("-") ?? "project";
    const headers = { "content-type": "application/zip", "content-disposition": `attachment; filename="${slug}.zip"` };
    return c.body(zip as Uint8Array<ArrayBuffer>, 200, headers);
  });

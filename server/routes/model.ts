import { Hono } from "hono";
import { validator } from "hono-openapi";
import { ModelCredentials, ModelStatus } from "../../contracts/models.ts";
import { type ApiEnv, documented, refuseInvalid, smallBody } from "../http.ts";

export const modelRoutes = new Hono<ApiEnv>()
  .get("/", documented("Say which model is set up", ModelStatus), async (c) =>
    c.json(await c.var.forge.gateway.status(c.var.ownerId)),
  )
  .put(
    "/",
    documented("Test a key, and store it if it works", ModelStatus),
    smallBody,
    validator("json", ModelCredentials, refuseInvalid),
    async (c) => c.json(await c.var.forge.gateway.saveCredentials(c.var.ownerId, c.req.valid("json"))),
  );

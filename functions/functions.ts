import { type ClientOptions, Inngest, type InngestFunction } from "inngest";
import { GatewayMiddleware } from "../agents/middleware.ts";
import type { Forge } from "../features/forge.ts";
import { buildFunction } from "./build.ts";
import { nameFunction } from "./name.ts";
import { taskFunction } from "./task.ts";

export interface ForgeApp {
  client: Inngest.Any;
  functions: InngestFunction.Any[];
}

/** Forge's Inngest functions, on whichever engine `options` point to. */
export function createFunctions(forge: Forge, options: Partial<ClientOptions>): ForgeApp {
  const client: Inngest.Any = new Inngest({ ...options, id: "forge", middleware: [GatewayMiddleware] });
  const task = taskFunction(client, forge);
  return { client, functions: [buildFunction(client, forge, task), task, nameFunction(client, forge)] };
}

// Apart from the schemas, so that the web client can use it without bundling Zod.

/** How many runs a project opens with. */
export const RUNS_PER_PAGE = 20;

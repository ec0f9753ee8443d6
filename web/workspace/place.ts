export const VIEWS = ["chat", "preview", "files"] as const;
export type View = (typeof VIEWS)[number];

/** Where in a workspace the user is. It lives in the address, so it survives a reload and can be linked to. */
export interface Place {
  view?: View;
  file?: string;
  line?: number;
}

export function parsePlace({ view, file, line }: Record<string, unknown>): Place {
  return {
    view: VIEWS.find((known) => known === view),
    file: typeof file === "string" ? file : undefined,
    line: typeof line === "number" ? line : undefined,
  };
}

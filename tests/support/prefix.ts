import type { ModelRequest } from "./model.ts";

type Sent = Pick<
  ModelRequest<Partial<Record<"messages" | "input" | "contents" | "tools", unknown>>>,
  "body" | "system"
>;

/** Whether a request has the system prompt, tools and every message of the one before it, unchanged. */
export function extendsRequest(request: Sent, before: Sent): boolean {
  const [now, then] = [request, before].map(({ system, body }) => {
    const messages = (body.messages ?? body.input ?? body.contents) as unknown[];
    return [system, body.tools, ...messages].map((part) => JSON.stringify(part));
  });
  return then!.every((part, index) => part === now![index]);
}

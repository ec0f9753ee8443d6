import { ProviderFailure } from "./failure.ts";
import type { Endpoint } from "./providers.ts";

/**
 * A `fetch` that gives up once the server has been silent for `stallMs`. It listens to bytes, not events,
 * so keep-alive comments hold a slow reply open. It follows no redirect: a key goes to its own URL only.
 */
export function watchedFetch(endpoint: Endpoint, stallMs: number): typeof fetch {
  return async (url: string | URL | Request, init?: RequestInit): Promise<Response> => {
    const stall = new AbortController();
    const silence = `Nothing arrived for ${stallMs / 1000} seconds`;
    const timer = setTimeout(() => stall.abort(new ProviderFailure(endpoint, "model_unavailable", silence)), stallMs);
    const stopWatching = (): void => clearTimeout(timer);
    init?.signal?.addEventListener("abort", () => stall.abort(init.signal?.reason), { once: true });

    try {
      init?.signal?.throwIfAborted();
      const response = await fetch(url, { ...init, redirect: "manual", signal: stall.signal });
      const misdirection = describeMisdirection(response);
      if (misdirection) {
        await response.body?.cancel();
        throw new ProviderFailure(endpoint, "model_rejected", misdirection);
      }
      if (!response.body) {
        stopWatching();
        return response;
      }
      timer.refresh();
      const { readable, writable } = new TransformStream<Uint8Array, Uint8Array>({
        transform(bytes: Uint8Array, controller: TransformStreamDefaultController<Uint8Array>): void {
          timer.refresh();
          controller.enqueue(bytes);
        },
      });
      // A failure reaches whoever reads the other end.
      response.body.pipeTo(writable).then(stopWatching, stopWatching);
      return new Response(readable, response);
    } catch (error) {
      stopWatching();
      throw error;
    }
  };
}

function describeMisdirection({ ok, status, headers }: Response): string | undefined {
  if (status >= 300 && status < 400) return `It redirects to ${headers.get("location")}`;
  if (ok && headers.get("content-type")?.startsWith("text/html")) {
    return "It answered with a web page, and the API's own URL usually ends in /v1";
  }
  return undefined;
}

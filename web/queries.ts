import { MutationCache, QueryCache, QueryClient, type UseQueryResult, useQuery } from "@tanstack/react-query";
import type { ModelStatus } from "../contracts/models.ts";
import { api, failedWith } from "./api.ts";

/** How often stored state is read again: while work is under way, and otherwise. */
export const POLL_MS = { busy: 1500, idle: 8000 };

export const MODEL_KEY = ["model"];

export function projectKey(id: string): string[] {
  return ["project", id];
}

export function runsKey(projectId: string): string[] {
  return [...projectKey(projectId), "runs"];
}

export function createQueryClient(): QueryClient {
  const recheckConnection = (error: Error): void => {
    if (!failedWith(error, "unauthorized", "unreachable") || client.getQueryState(MODEL_KEY)?.error) return;
    void client.invalidateQueries({ queryKey: MODEL_KEY });
  };
  const client = new QueryClient({
    queryCache: new QueryCache({ onError: recheckConnection }),
    mutationCache: new MutationCache({ onError: recheckConnection }),
    // Forge is usually on this machine, so it answers even when the browser says that it is offline.
    defaultOptions: { queries: { networkMode: "always", retry: false }, mutations: { networkMode: "always" } },
  });
  return client;
}

/** Every screen shows the model, so this query is also what tells whether Forge is there and the user signed in. */
export function useModel(): UseQueryResult<ModelStatus> {
  return useQuery({
    queryKey: MODEL_KEY,
    queryFn: api.model,
    staleTime: POLL_MS.idle,
    retryOnMount: false,
    refetchInterval: ({ state }) => (failedWith(state.error, "unreachable") ? POLL_MS.busy : false),
  });
}

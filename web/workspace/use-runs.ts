import {
  type QueryClient,
  type UseMutationResult,
  type UseQueryResult,
  useMutation,
  useQuery,
  useQueryClient,
} from "@tanstack/react-query";
import type { Run } from "../../contracts/runs.ts";
import { api } from "../api.ts";
import { POLL_MS, projectKey, runsKey } from "../queries.ts";

/** The run that is working, or else the next to start. */
export function currentRun(runs: Run[] = []): Run | undefined {
  return runs.find((run) => run.status === "running") ?? runs.find((run) => run.status === "queued");
}

export function useRuns(projectId: string): UseQueryResult<Run[]> {
  return useQuery({
    queryKey: runsKey(projectId),
    queryFn: () => api.runs(projectId),
    refetchInterval: ({ state }) => state.data !== undefined && (currentRun(state.data) ? POLL_MS.busy : POLL_MS.idle),
  });
}

/** Shows the server's answer at once, and drops any poll that set out before it. */
export function storeRun(queryClient: QueryClient, run: Run): void {
  queryClient.setQueryData<Run[]>(runsKey(run.projectId), (runs = []) =>
    runs.some(({ id }) => id === run.id) ? runs.map((old) => (old.id === run.id ? run : old)) : [...runs, run],
  );
  void queryClient.invalidateQueries({ queryKey: projectKey(run.projectId) });
}

export function useRunAction(action: (runId: string) => Promise<Run>): UseMutationResult<Run, Error, string> {
  const queryClient = useQueryClient();
  return useMutation({ mutationFn: action, onSuccess: (run) => storeRun(queryClient, run) });
}

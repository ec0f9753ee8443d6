import {
  type QueryClient,
  type UseMutationResult,
  type UseQueryResult,
  useMutation,
  useQuery,
  useQueryClient,
} from "@tanstack/react-query";
import { useRef, useState } from "react";
import { RUNS_PER_PAGE } from "../../contracts/paging.ts";
import type { Run } from "../../contracts/runs.ts";
import { api } from "../api.ts";
import { POLL_MS, projectKey, runsKey } from "../queries.ts";

/** The run that is working, or else the next to start. */
export function currentRun(runs: Run[] = []): Run | undefined {
  return runs.find((run) => run.status === "running") ?? runs.find((run) => run.status === "queued");
}

export interface Runs {
  runs: UseQueryResult<Run[]>;
  /** Present while there are runs before those shown. */
  showEarlier: (() => void) | undefined;
}

/** Only the latest runs are read, so that an old project opens as fast as a new one. */
export function useRuns(projectId: string): Runs {
  const limit = useRef(RUNS_PER_PAGE);
  const [hasEarlier, setHasEarlier] = useState(false);
  const runs = useQuery({
    queryKey: runsKey(projectId),
    queryFn: async (): Promise<Run[]> => {
      const list = await api.runs(projectId, limit.current);
      setHasEarlier(list.hasEarlier);
      return list.runs;
    },
    refetchInterval: ({ state }) => state.data !== undefined && (currentRun(state.data) ? POLL_MS.busy : POLL_MS.idle),
  });
  const showEarlier = (): void => {
    limit.current += RUNS_PER_PAGE;
    void runs.refetch();
  };
  return { runs, showEarlier: hasEarlier ? showEarlier : undefined };
}

/** Shows the server's answer at once, and drops any poll that set out before it. */
export function storeRun(queryClient: QueryClient, run: Run): void {
  queryClient.setQueryData<Run[]>(runsKey(run.projectId), (runs = []) =>
    runs.some(({ id }) => id === run.id) ? runs.map((old) => (old.id === run.id ? run : old)) : [...runs, run],
  );
  void queryClient.invalidateQueries({ queryKey: projectKey(run.projectId) });
}

export function useRunAction<Input>(action: (input: Input) => Promise<Run>): UseMutationResult<Run, Error, Input> {
  const queryClient = useQueryClient();
  return useMutation({ mutationFn: action, onSuccess: (run) => storeRun(queryClient, run) });
}

import { useQueryClient } from "@tanstack/react-query";
import { useNavigate } from "@tanstack/react-router";
import type { Started } from "../api.ts";
import { projectKey, runsKey } from "../queries.ts";

/** Goes to a project that was just started, with its data already at hand. */
export function useEnterProject(): (started: Started) => Promise<void> {
  const queryClient = useQueryClient();
  const navigate = useNavigate();

  return ({ project, run }: Started): Promise<void> => {
    queryClient.setQueryData(projectKey(project.id), project);
    queryClient.setQueryData(runsKey(project.id), [run]);
    return navigate({ to: "/projects/$projectId", params: { projectId: project.id } });
  };
}

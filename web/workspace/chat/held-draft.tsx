import { GitBranch, Undo2 } from "lucide-react";
import type { ReactNode } from "react";
import type { Run } from "../../../contracts/runs.ts";
import { api } from "../../api.ts";
import { Button } from "../../ui/button.tsx";
import { ActionFailure, Notice } from "../../ui/states.tsx";
import { useRunAction } from "../use-runs.ts";

/** Which version is current after a run that ended badly, and the way to the other one. */
export function HeldDraft({ run: { id, adopted } }: { run: Run }): ReactNode {
  const swap = useRunAction(adopted ? api.undoAdoption : api.adoptDraft);
  return (
    <>
      <Notice tone="note">
        <p role="status">
          {adopted
            ? "You chose to use this version, although it is not proven."
            : "Its changes are held back, so the previous version stays current, in the preview and the files."}
        </p>
        <Button
          size="small"
          icon={adopted ? Undo2 : GitBranch}
          busy={swap.isPending}
          onClick={(): void => swap.mutate(id)}
        >
          {adopted ? "Go back to the previous version" : "Use this version anyway"}
        </Button>
      </Notice>
      <ActionFailure error={swap.error} />
    </>
  );
}

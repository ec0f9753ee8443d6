import { ChevronsUpDown, Lock } from "lucide-react";
import { type ReactNode, useState } from "react";
import { useSettings } from "../queries.ts";
import { Button } from "../ui/button.tsx";
import { Dialog } from "../ui/dialog.tsx";
import { ModelSearch } from "./model-search.tsx";
import { modelId } from "./names.ts";
import type { Fallback } from "./options.ts";

export interface ModelChoice {
  /** Null leaves it to the fallback. */
  chosen: string | null;
  onChoose: (model: string | null) => void;
}

interface ModelPickerProps extends ModelChoice {
  /** What the model is for. */
  label: string;
  fallback: Fallback;
  /** The model that the button names, where that is not the choice or its fallback. */
  shown?: string | null;
  /** A word or two after its name. */
  tag?: string;
  variant?: "quiet" | "secondary";
  busy?: boolean;
  /** Goes above the search field. */
  children?: ReactNode;
}

export function ModelPicker({
  label,
  chosen,
  onChoose,
  fallback,
  shown,
  tag,
  variant,
  busy,
  children,
}: ModelPickerProps): ReactNode {
  const local = useSettings().data?.local;
  const [isOpen, setOpen] = useState(false);
  const look = { variant, size: "small", className: "min-w-0 max-w-full shrink!" } as const;

  if (local?.on) {
    const why = "locked while Local Model is on";
    return (
      <Button
        {...look}
        icon={Lock}
        aria-disabled
        aria-label={`${label}: ${modelId(local.model ?? "")}, Local, ${why}`}
        title={`This is ${why}. Change that in Settings.`}
        className={`${look.className} cursor-not-allowed!`}
      >
        <span className="truncate">{modelId(local.model ?? "")}</span>{" "}
        <span className="font-normal text-muted">Local</span>
      </Button>
    );
  }

  const model = shown ?? chosen ?? fallback.model;
  const name = model ? modelId(model) : fallback.label;
  return (
    <>
      <Button
        {...look}
        aria-haspopup="dialog"
        aria-label={`${label}: ${name}${tag ? `, ${tag}` : ""}`}
        title={model ?? undefined}
        busy={busy}
        onClick={(): void => setOpen(true)}
      >
        <span className="truncate">{name}</span> {tag && <span className="font-normal text-muted">{tag}</span>}
        <ChevronsUpDown className="size-3 shrink-0 text-muted" />
      </Button>
      {isOpen && (
        <Dialog size="wide" title={label} onClosed={(): void => setOpen(false)}>
          {(close): ReactNode => (
            <>
              {children}
              <ModelSearch
                chosen={chosen}
                fallback={fallback}
                onPick={(picked): void => {
                  close();
                  onChoose(picked);
                }}
              />
            </>
          )}
        </Dialog>
      )}
    </>
  );
}

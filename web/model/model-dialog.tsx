import { KeyRound } from "lucide-react";
import { createContext, type ReactNode, use, useCallback, useState } from "react";
import type { ModelStatus } from "../../contracts/models.ts";
import { useModel } from "../queries.ts";
import { Button } from "../ui/button.tsx";
import { Dialog } from "../ui/dialog.tsx";
import { KeyForm } from "./key-form.tsx";

const OpenModelDialog = createContext((): void => {});

export function useOpenModelDialog(): () => void {
  return use(OpenModelDialog);
}

export function ModelDialogProvider({ children }: { children: ReactNode }): ReactNode {
  const { data: status } = useModel();
  const [isOpen, setOpen] = useState(false);
  const open = useCallback(() => setOpen(true), []);
  return (
    <OpenModelDialog value={open}>
      {children}
      {isOpen && status && (
        <Dialog title={status.source ? "Change the model" : "Connect a model"} onClosed={(): void => setOpen(false)}>
          {(close): ReactNode => (
            <>
              <p className="wrap-anywhere mt-1 text-muted text-sm">{describeModel(status)}</p>
              <KeyForm status={status} onSaved={close} />
            </>
          )}
        </Dialog>
      )}
    </OpenModelDialog>
  );
}

export function describeModel({ source, model, baseUrl }: ModelStatus): string {
  if (!source)
    return "Forge builds with your own OpenAI key. It is tested first, then stored encrypted on this server.";
  const key = source === "stored" ? "a key stored on this server" : "a key from the server’s environment";
  return `Forge is using ${model} at ${baseUrl ?? "OpenAI"}, with ${key}. A new key is tested before it is saved.`;
}

export function ModelButton(): ReactNode {
  const { data: status } = useModel();
  const open = useOpenModelDialog();
  if (!status) return null;
  return (
    <Button variant="quiet" icon={KeyRound} onClick={open} className="max-sm:px-2">
      {status.source && <span className="sr-only">Change the model: </span>}
      <span className="max-w-40 truncate max-sm:sr-only">{status.source ? status.model : "Connect a model"}</span>
    </Button>
  );
}

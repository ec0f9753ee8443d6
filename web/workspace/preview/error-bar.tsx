import { Bug, CircleAlert } from "lucide-react";
import { type ReactNode, type RefObject, useEffect, useState } from "react";
import type { PreviewError } from "../../../contracts/proof.ts";
import { api } from "../../api.ts";
import { formatCount } from "../../format.ts";
import { needsSettings, OpenSettings } from "../../model/open-settings.tsx";
import { Button } from "../../ui/button.tsx";
import { ActionFailure } from "../../ui/states.tsx";
import { useRunAction } from "../use-runs.ts";
import { NO_ERRORS, withAllDismissed, withMessage } from "./frame-errors.ts";

interface ErrorBarProps {
  projectId: string;
  frame: RefObject<HTMLIFrameElement | null>;
  url: string;
  /** Half-written files break an app for a moment, and the run's own checks see to that. */
  isChanging: boolean;
}

/** Listens for the errors that the app in `frame` reports. */
export function ErrorBar({ projectId, frame, url, isChanging }: ErrorBarProps): ReactNode {
  const [errors, setErrors] = useState(NO_ERRORS);
  useEffect(() => {
    function receive({ source, origin, data }: MessageEvent): void {
      if (source !== frame.current?.contentWindow || origin !== new URL(url).origin) return;
      setErrors((known) => withMessage(known, data));
    }
    addEventListener("message", receive);
    return (): void => removeEventListener("message", receive);
  }, [frame, url]);

  if (isChanging || errors.shown.length === 0) return null;
  return (
    <Bar
      projectId={projectId}
      errors={errors.shown}
      onDismiss={(): void => setErrors(withAllDismissed)}
      onSent={(): void => setErrors((known) => ({ ...known, shown: [] }))}
    />
  );
}

interface BarProps {
  projectId: string;
  errors: PreviewError[];
  onDismiss: () => void;
  onSent: () => void;
}

function Bar({ projectId, errors, onDismiss, onSent }: BarProps): ReactNode {
  const fix = useRunAction(async () => {
    const run = await api.fixErrors(projectId, errors);
    onSent();
    return run;
  });
  return (
    <div className="absolute inset-x-3 bottom-3 mx-auto max-w-2xl animate-appear space-y-2 rounded-xl border border-line-strong bg-panel p-2.5 pl-3 text-sm shadow-raised">
      <div className="flex flex-wrap items-start justify-end gap-x-3 gap-y-2">
        <div role="alert" className="flex min-w-0 flex-1 basis-64 gap-2">
          <CircleAlert className="mt-0.75 size-3.5 shrink-0 text-bad" />
          <div className="min-w-0">
            <p className="font-medium">
              The app hit {errors.length === 1 ? "an error" : formatCount(errors.length, "error")}
            </p>
            {errors.map(({ message }) => (
              <p
                key={message}
                title={message}
                className={`wrap-anywhere font-mono text-muted text-xs ${errors.length > 2 ? "line-clamp-1" : "line-clamp-2"}`}
              >
                {message}
              </p>
            ))}
          </div>
        </div>
        <div className="flex gap-1.5 self-center">
          <Button variant="quiet" size="small" onClick={onDismiss}>
            Dismiss
          </Button>
          <Button variant="primary" size="small" icon={Bug} busy={fix.isPending} onClick={(): void => fix.mutate(null)}>
            Fix it
          </Button>
        </div>
      </div>
      <ActionFailure error={fix.error}>{needsSettings(fix.error) && <OpenSettings />}</ActionFailure>
    </div>
  );
}

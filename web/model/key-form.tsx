import { useMutation, useQueryClient } from "@tanstack/react-query";
import { type ComponentProps, type ReactNode, type Ref, type SubmitEvent, useState } from "react";
import type { ModelStatus } from "../../contracts/models.ts";
import { api } from "../api.ts";
import { MODEL_KEY } from "../queries.ts";
import { Button } from "../ui/button.tsx";
import { Disclosure } from "../ui/disclosure.tsx";
import { ActionFailure } from "../ui/states.tsx";

interface KeyFormProps {
  status: ModelStatus;
  keyField?: Ref<HTMLInputElement>;
  onSaved: () => void;
}

export function KeyForm({ status, keyField, onSaved }: KeyFormProps): ReactNode {
  const [apiKey, setApiKey] = useState("");
  const [baseUrl, setBaseUrl] = useState(status.baseUrl ?? "");
  const [model, setModel] = useState(status.source ? status.model : "");
  const queryClient = useQueryClient();
  const save = useMutation({
    mutationFn: api.saveModel,
    // The key is among the mutation's variables, which should not outlive the form.
    gcTime: 0,
    onSuccess: (saved) => {
      queryClient.setQueryData(MODEL_KEY, saved);
      onSaved();
    },
  });

  function submit(event: SubmitEvent): void {
    event.preventDefault();
    save.mutate({ apiKey, baseUrl: baseUrl.trim() || undefined, model: model.trim() || undefined });
  }

  return (
    <form onSubmit={submit} className="mt-4 space-y-3">
      <div className="flex items-end gap-2">
        <Field
          ref={keyField}
          label="API key"
          type="password"
          placeholder="sk-…"
          required
          value={apiKey}
          onText={setApiKey}
        />
        <Button type="submit" variant="primary" busy={save.isPending} className="h-9 min-w-28">
          {save.isPending ? "Testing…" : "Test and save"}
        </Button>
      </div>
      <ActionFailure error={save.error} />
      <Disclosure summary="Another model or an OpenAI-compatible server" startsOpen={status.baseUrl !== null}>
        <div className="mt-2 grid gap-3 sm:grid-cols-[3fr_2fr]">
          <Field
            label="Base URL"
            inputMode="url"
            placeholder="https://api.openai.com/v1"
            value={baseUrl}
            onText={setBaseUrl}
          />
          <Field label="Model" placeholder={status.source ? "Default" : status.model} value={model} onText={setModel} />
        </div>
      </Disclosure>
    </form>
  );
}

interface FieldProps extends ComponentProps<"input"> {
  label: string;
  onText: (text: string) => void;
}

function Field({ label, onText, ...props }: FieldProps): ReactNode {
  return (
    <label className="block min-w-0 flex-1">
      <span className="mb-1 block font-medium text-sm">{label}</span>
      <input
        autoComplete="off"
        autoCapitalize="none"
        spellCheck={false}
        onChange={(event): void => onText(event.target.value)}
        className="h-9 w-full rounded-lg border border-line-strong bg-page px-2.5 pointer-coarse:text-lg text-sm focus-visible:-outline-offset-1"
        {...props}
      />
    </label>
  );
}

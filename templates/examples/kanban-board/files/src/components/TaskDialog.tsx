import { Plus, Trash2, X } from "lucide-react";
import { type FormEvent, useState } from "react";
import { Button, Checkbox, Dialog, DialogFooter, Field, Input, Progress, Select, Textarea } from "@/components/ui";
import { newId, useLabels, useMembers } from "@/data/store";
import { COLUMNS, type Named, type Task } from "@/data/types";

function Picker({
  legend,
  items,
  value,
  onChange,
}: {
  legend: string;
  items: Named[];
  value: string[];
  onChange: (ids: string[]) => void;
}) {
  return (
    <fieldset className="min-w-0">
      <legend className="mb-2 text-sm font-medium">{legend}</legend>
      <div className="flex flex-wrap gap-x-5 gap-y-2">
        {items.length === 0 && <p className="text-sm text-muted-foreground">Add some under Team and labels.</p>}
        {items.map(({ id, name }) => (
          <Checkbox
            key={id}
            label={name}
            checked={value.includes(id)}
            onCheckedChange={(on) => onChange(on ? [...value, id] : value.filter((other) => other !== id))}
          />
        ))}
      </div>
    </fieldset>
  );
}

interface Props {
  task: Task;
  isNew: boolean;
  onSave: (task: Task) => void;
  onDelete: () => void;
  onClose: () => void;
}

export function TaskDialog({ task, isNew, onSave, onDelete, onClose }: Props) {
  const [members] = useMembers();
  const [labels] = useLabels();
  const [draft, setDraft] = useState(task);
  const [step, setStep] = useState("");
  const [error, setError] = useState<string>();
  const [stepError, setStepError] = useState<string>();
  const patch = (changes: Partial<Task>) => setDraft((current) => ({ ...current, ...changes }));
  const done = draft.checklist.filter((item) => item.done).length;

  const withTypedStep = () =>
    step.trim() ? [...draft.checklist, { id: newId(), text: step.trim(), done: false }] : draft.checklist;

  function addStep() {
    if (!step.trim()) return setStepError("Type the item first.");
    patch({ checklist: withTypedStep() });
    setStep("");
  }

  function save() {
    if (!draft.title.trim()) return setError("Give the card a title.");
    onSave({ ...draft, title: draft.title.trim(), checklist: withTypedStep() });
  }

  function submit(event: FormEvent<HTMLFormElement>) {
    event.preventDefault();
    if (!draft.title.trim()) event.currentTarget.querySelector("input")?.focus();
    save();
  }

  // Dismissing an existing card keeps its edits; only Cancel discards them.
  function dismiss() {
    if (!isNew && draft.title.trim() && (draft !== task || step.trim())) save();
    else onClose();
  }

  return (
    <Dialog
      open
      onOpenChange={(open) => {
        if (!open) dismiss();
      }}
      title={isNew ? "New card" : "Edit card"}
      className="max-w-2xl"
    >
      <form className="grid grid-cols-1 gap-4" onSubmit={submit}>
        <Field label="Title" error={error}>
          <Input
            value={draft.title}
            maxLength={140}
            onChange={(event) => {
              patch({ title: event.target.value });
              setError(undefined);
            }}
          />
        </Field>
        <Field label="Description">
          <Textarea
            rows={2}
            value={draft.description}
            onChange={(event) => patch({ description: event.target.value })}
          />
        </Field>
        <div className="grid gap-4 sm:grid-cols-2">
          <Field label="Column">
            <Select
              value={draft.column}
              onValueChange={(column) => patch({ column })}
              options={COLUMNS.map(({ id, name }) => ({ value: id, label: name }))}
            />
          </Field>
          <Field label="Due date">
            <Input
              type="date"
              max="9999-12-31"
              value={draft.due}
              onChange={(event) => patch({ due: event.target.value })}
            />
          </Field>
        </div>
        <Picker
          legend="Assignees"
          items={members}
          value={draft.assigneeIds}
          onChange={(assigneeIds) => patch({ assigneeIds })}
        />
        <Picker legend="Labels" items={labels} value={draft.labelIds} onChange={(labelIds) => patch({ labelIds })} />
        <section className="grid grid-cols-1 gap-2 border-t pt-4">
          <div className="flex justify-between text-sm">
            <h3 className="font-medium">Checklist</h3>
            <span className="text-muted-foreground">
              {draft.checklist.length ? `${done} of ${draft.checklist.length} done` : "No items yet"}
            </span>
          </div>
          {draft.checklist.length > 0 && (
            <Progress value={done} max={draft.checklist.length} label="Checklist progress" />
          )}
          <ul>
            {draft.checklist.map((item) => (
              <li key={item.id} className="flex items-center gap-2">
                <div className="min-w-0 flex-1 wrap-anywhere">
                  <Checkbox
                    label={item.text}
                    checked={item.done}
                    onCheckedChange={(checked) =>
                      patch({
                        checklist: draft.checklist.map((other) =>
                          other.id === item.id ? { ...other, done: checked } : other,
                        ),
                      })
                    }
                  />
                </div>
                <Button
                  variant="ghost"
                  size="icon-sm"
                  aria-label={`Remove ${item.text}`}
                  onClick={() => patch({ checklist: draft.checklist.filter((other) => other.id !== item.id) })}
                >
                  <X />
                </Button>
              </li>
            ))}
          </ul>
          <div className="flex gap-2">
            <Input
              aria-label="New checklist item"
              placeholder="Add a checklist item"
              maxLength={120}
              value={step}
              onChange={(event) => {
                setStep(event.target.value);
                setStepError(undefined);
              }}
              onKeyDown={(event) => {
                if (event.key !== "Enter" || event.nativeEvent.isComposing) return;
                event.preventDefault();
                addStep();
              }}
            />
            <Button variant="outline" className="shrink-0" onClick={addStep}>
              <Plus /> Add item
            </Button>
          </div>
          {stepError && (
            <p role="alert" className="text-sm text-destructive">
              {stepError}
            </p>
          )}
        </section>
        <DialogFooter>
          {!isNew && (
            <Button variant="ghost" className="text-destructive sm:mr-auto" onClick={onDelete}>
              <Trash2 /> Delete card
            </Button>
          )}
          <Button variant="outline" onClick={onClose}>
            Cancel
          </Button>
          <Button type="submit">{isNew ? "Create card" : "Save changes"}</Button>
        </DialogFooter>
      </form>
    </Dialog>
  );
}

import { Trash2 } from "lucide-react";
import { type FormEvent, type ReactNode, useState } from "react";
import { Button, Card, CardContent, CardHeader, CardTitle, ConfirmDialog, Field, Input, toast } from "@/components/ui";
import type { Named } from "@/data/types";

interface Props<T> {
  title: string;
  noun: string;
  items: T[];
  marker: (item: T) => ReactNode;
  onAdd: (name: string) => void;
  onRemove: (id: string) => void;
}

export function NameList<T extends Named>({ title, noun, items, marker, onAdd, onRemove }: Props<T>) {
  const [name, setName] = useState("");
  const [error, setError] = useState<string>();
  const [removing, setRemoving] = useState<T | null>(null);

  function submit(event: FormEvent) {
    event.preventDefault();
    const value = name.trim();
    if (!value) return setError("Enter a name.");
    if (items.some((item) => item.name.toLowerCase() === value.toLowerCase()))
      return setError("That name is already in use.");
    onAdd(value);
    setName("");
    toast.success(`${value} added`);
  }

  return (
    <Card>
      <CardHeader>
        <CardTitle>{title}</CardTitle>
      </CardHeader>
      <CardContent>
        {items.length === 0 && <p className="text-sm text-muted-foreground">Add your first {noun} below.</p>}
        <ul className="divide-y">
          {items.map((item) => (
            <li key={item.id} className="flex items-center gap-3 py-2 text-sm">
              {marker(item)}
              <span className="min-w-0 flex-1 truncate">{item.name}</span>
              <Button
                variant="ghost"
                size="icon-sm"
                aria-label={`Remove ${item.name}`}
                onClick={() => setRemoving(item)}
              >
                <Trash2 />
              </Button>
            </li>
          ))}
        </ul>
        <form onSubmit={submit} className="mt-4 grid gap-3">
          <Field label={`New ${noun}`} error={error}>
            <Input
              value={name}
              maxLength={30}
              onChange={(event) => {
                setName(event.target.value);
                setError(undefined);
              }}
            />
          </Field>
          <Button type="submit" variant="outline" className="justify-self-start">
            Add {noun}
          </Button>
        </form>
      </CardContent>
      {removing && (
        <ConfirmDialog
          open
          onOpenChange={() => setRemoving(null)}
          title={`Remove ${removing.name}?`}
          description={`This ${noun} will be taken off every card. The cards stay on the board.`}
          confirmLabel="Remove"
          destructive
          onConfirm={() => onRemove(removing.id)}
        />
      )}
    </Card>
  );
}

import { SearchX } from "lucide-react";
import { type KeyboardEvent, type ReactNode, useEffect, useId, useMemo, useState } from "react";
import { PROVIDER_NAMES } from "../../contracts/providers.ts";
import { Input } from "../ui/field.tsx";
import { LoadFailure, Notice, Placeholder, Skeleton } from "../ui/states.tsx";
import { OptionRow } from "./option-row.tsx";
import { type Fallback, groupsOf, type Option } from "./options.ts";
import { useModels } from "./queries.ts";

interface ModelSearchProps {
  chosen: string | null;
  fallback: Fallback;
  onPick: (model: string | null) => void;
}

const STEPS: Record<string, number> = { ArrowDown: 1, ArrowUp: -1, PageDown: 8, PageUp: -8 };

/** A combobox: the focus stays in the search field, and the arrow keys move through the list. */
export function ModelSearch({ chosen, fallback: { label, model }, onPick }: ModelSearchProps): ReactNode {
  const query = useModels();
  const [search, setSearch] = useState("");
  const [cursor, setCursor] = useState<{ key: string; byPointer?: boolean }>();
  const listId = useId();
  const groups = useMemo(
    () => (query.data ? groupsOf(query.data.models, search, { label, model }) : []),
    [query.data, search, label, model],
  );
  const options = groups.flatMap((group) => group.options);
  const isChosen = (option: Option): boolean => option.value === chosen && !option.replaces;
  const active =
    options.find(({ key }) => key === cursor?.key) ??
    (search === "" ? options.find(isChosen) : undefined) ??
    options.find(({ disabled }) => !disabled);
  const idOf = (option: Option): string => listId + encodeURIComponent(option.key);
  const activeId = active && idOf(active);

  useEffect(() => {
    if (!activeId || cursor?.byPointer) return;
    // The chosen model starts in the middle, so that a replacement below it is in sight.
    document.getElementById(activeId)?.scrollIntoView({ block: cursor ? "nearest" : "center" });
  }, [activeId, cursor]);

  function pick(option: Option | undefined): void {
    if (option && !option.disabled) onPick(option.value);
  }

  function move(event: KeyboardEvent): void {
    const step = STEPS[event.key];
    if (event.nativeEvent.isComposing || (!step && event.key !== "Enter")) return;
    event.preventDefault();
    const index = (active ? options.indexOf(active) : -1) + (step ?? 0);
    if (step) setCursor(options[Math.max(0, Math.min(index, options.length - 1))]);
    else pick(active);
  }

  return (
    <div className="mt-3 flex h-[min(34rem,68dvh)] flex-col gap-2">
      <Input
        data-autofocus
        role="combobox"
        aria-label="Search models"
        aria-expanded={options.length > 0}
        aria-controls={listId}
        aria-activedescendant={activeId}
        placeholder="Search by name, provider or kind"
        value={search}
        onText={(text): void => {
          setSearch(text);
          setCursor(undefined);
        }}
        onKeyDown={move}
        className="h-9 shrink-0"
      />
      {!!query.data?.problems.length && (
        <Notice tone="warning">
          {query.data.problems.map(({ provider, message }) => (
            <p key={provider}>
              <strong className="font-medium">{PROVIDER_NAMES[provider]}’s list did not load.</strong> {message}
            </p>
          ))}
        </Notice>
      )}
      <div
        id={listId}
        role="listbox"
        aria-label="Models"
        tabIndex={-1}
        hidden={options.length === 0}
        className="-mx-2 min-h-0 flex-1 scroll-py-10 overflow-y-auto text-sm outline-none"
      >
        {groups.map(({ name, note, options }) => (
          // biome-ignore lint/a11y/useSemanticElements: a fieldset cannot be in a listbox.
          <div key={name} role="group" aria-label={name || undefined}>
            {name && (
              <div aria-hidden className="sticky top-0 flex justify-between bg-panel px-2 pt-2 pb-1 text-muted text-xs">
                <span className="font-medium">{name}</span>
                {note ?? "Prices per million tokens"}
              </div>
            )}
            {options.map((option) => (
              // biome-ignore lint/a11y/useFocusableInteractive lint/a11y/useKeyWithClickEvents: the search field has the keys.
              <div
                key={option.key}
                id={idOf(option)}
                role="option"
                aria-selected={isChosen(option)}
                aria-disabled={option.disabled}
                onPointerMove={(): void => {
                  if (option !== active) setCursor({ key: option.key, byPointer: true });
                }}
                onClick={(): void => pick(option)}
                className={`flex cursor-pointer gap-2 rounded-lg px-2 py-1.5 aria-disabled:cursor-not-allowed aria-disabled:text-muted ${option === active ? "bg-fill" : ""}`}
              >
                <OptionRow option={option} isChosen={isChosen(option)} />
              </div>
            ))}
          </div>
        ))}
      </div>
      {query.isPending && <Skeleton className="space-y-2 pt-2" shapes={Array(5).fill("h-10")} />}
      {!query.data && query.isError && <LoadFailure title="The models did not load" query={query} />}
      {query.data && options.length === 0 && (
        <Placeholder icon={SearchX} title="No model matches">
          Add its provider in Settings, or type an unlisted model as provider:id.
        </Placeholder>
      )}
    </div>
  );
}

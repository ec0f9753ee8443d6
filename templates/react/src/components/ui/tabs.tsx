import { type ComponentProps, createContext, use, useId, useState } from "react";
import { cn } from "@/lib";
import { roveFocus } from "./roving-focus";

type TabsState = { id: string; selected?: string; select: (value: string) => void };

const TabsContext = createContext<TabsState | null>(null);

function useTab(value: string) {
  const tabs = use(TabsContext);
  if (!tabs) throw new Error("TabsTrigger and TabsContent must be inside <Tabs>.");
  return { ...tabs, tabId: `${tabs.id}-${encodeURIComponent(value)}`, active: tabs.selected === value };
}

type TabsProps<T extends string> = Omit<ComponentProps<"div">, "defaultValue"> & {
  value?: T;
  defaultValue?: string;
  onValueChange?: (value: NoInfer<T>) => void;
};

export function Tabs<T extends string = string>({
  value,
  defaultValue,
  onValueChange,
  className,
  ...props
}: TabsProps<T>) {
  const id = useId();
  const [uncontrolled, setUncontrolled] = useState(defaultValue);
  const select = (next: string) => {
    setUncontrolled(next);
    onValueChange?.(next as T);
  };
  return (
    <TabsContext value={{ id, selected: value ?? uncontrolled, select }}>
      <div className={cn("min-w-0 max-w-full", className)} {...props} />
    </TabsContext>
  );
}

export function TabsList({ className, ...props }: ComponentProps<"div">) {
  return (
    <div
      role="tablist"
      className={cn(
        "flex w-fit max-w-full overflow-x-auto rounded-lg bg-foreground/6 p-1 [scrollbar-width:none]",
        className,
      )}
      onKeyDown={(event) => roveFocus(event, "ArrowLeft", "ArrowRight")?.click()}
      {...props}
    />
  );
}

export function TabsTrigger({ value, className, ...props }: ComponentProps<"button"> & { value: string }) {
  const { tabId, active, selected, select } = useTab(value);
  return (
    <button
      type="button"
      role="tab"
      id={tabId}
      aria-selected={active}
      tabIndex={active || selected === undefined ? 0 : -1}
      onClick={() => select(value)}
      className={cn(
        "inline-flex h-8 flex-1 items-center justify-center gap-1.5 whitespace-nowrap rounded-md px-3 text-sm font-medium outline-offset-0 transition-colors disabled:opacity-50 [&_svg]:size-4 [&_svg]:shrink-0",
        active
          ? "bg-(--raised) text-foreground shadow-sm ring-1 ring-border"
          : "text-muted-foreground hover:text-foreground",
        className,
      )}
      {...props}
    />
  );
}

export function TabsContent({ value, className, ...props }: ComponentProps<"div"> & { value: string }) {
  const { tabId, active } = useTab(value);
  if (!active) return null;
  return <div role="tabpanel" aria-labelledby={tabId} className={cn("mt-5", className)} {...props} />;
}

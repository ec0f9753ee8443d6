import { ArrowDown, ArrowUp, ChevronsUpDown } from "lucide-react";
import type { ComponentProps } from "react";
import { cn } from "@/lib";
import { Icon } from "./icon";

export function Table({ className, ...props }: ComponentProps<"table">) {
  return (
    // The grid keeps a wide table from stretching its ancestors; `relative` does so for sr-only text in its cells.
    <div className="grid w-full rounded-[inherit]">
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: a keyboard must be able to scroll it */}
      <div tabIndex={0} className="relative overflow-x-auto rounded-[inherit] -outline-offset-2">
        <table className={cn("w-full text-left text-sm [&_.text-right]:tabular-nums", className)} {...props} />
      </div>
    </div>
  );
}

export function TableHeader({ className, ...props }: ComponentProps<"thead">) {
  return <thead className={cn("border-b", className)} {...props} />;
}

export function TableBody({ className, ...props }: ComponentProps<"tbody">) {
  return <tbody className={cn("divide-y *:hover:bg-foreground/3", className)} {...props} />;
}

export function TableFooter({ className, ...props }: ComponentProps<"tfoot">) {
  return <tfoot className={cn("border-t bg-foreground/3 font-medium", className)} {...props} />;
}

export function TableRow({ className, ...props }: ComponentProps<"tr">) {
  return <tr className={cn("transition-colors", className)} {...props} />;
}

const sorts = {
  asc: { name: "ascending", icon: ArrowUp },
  desc: { name: "descending", icon: ArrowDown },
} as const;

type TableHeadProps = ComponentProps<"th"> & { sorted?: keyof typeof sorts | false | null; onSort?: () => void };

export function TableHead({ sorted, onSort, className, children, ...props }: TableHeadProps) {
  const sort = sorted ? sorts[sorted] : undefined;
  return (
    <th
      scope="col"
      aria-sort={sort?.name}
      className={cn(
        "h-10 whitespace-nowrap px-3 text-xs font-medium text-muted-foreground first:pl-5 last:pr-5",
        className,
      )}
      {...props}
    >
      {onSort ? (
        <button
          type="button"
          onClick={onSort}
          className={cn(
            "inline-flex items-center gap-1 rounded-sm py-1 hover:text-foreground",
            sort && "text-foreground",
          )}
        >
          {children}
          <Icon icon={sort?.icon ?? ChevronsUpDown} className="size-3.5" />
        </button>
      ) : (
        children
      )}
    </th>
  );
}

export function TableCell({ className, ...props }: ComponentProps<"td">) {
  return <td className={cn("whitespace-nowrap p-3 first:pl-5 last:pr-5", className)} {...props} />;
}

import { type ReactNode, useState } from "react";
import { Button } from "./button.tsx";

interface FirstFewProps {
  label: string;
  count: number;
  className?: string;
  /** The list's items. */
  children: ReactNode[];
}

/** A list that shows its first `count` items, and the rest when asked. */
export function FirstFew({ label, count, className, children }: FirstFewProps): ReactNode {
  const [showsAll, setShowsAll] = useState(false);
  // The button takes as much room as one more item.
  const isLong = children.length > count + 1;
  return (
    <div>
      <ul aria-label={label} className={className}>
        {showsAll || !isLong ? children : children.slice(0, count)}
      </ul>
      {isLong && (
        <Button
          variant="quiet"
          size="small"
          aria-expanded={showsAll}
          className="mt-1 ml-3"
          onClick={(): void => setShowsAll(!showsAll)}
        >
          {showsAll ? "Show fewer" : `Show all ${children.length}`}
        </Button>
      )}
    </div>
  );
}

import { type ReactNode, useId } from "react";

interface SegmentsProps<Value extends string> {
  label: string;
  options: Record<Value, string>;
  value: Value;
  onChange: (value: Value) => void;
}

/** A few radio buttons in a row. */
export function Segments<Value extends string>({ label, options, value, onChange }: SegmentsProps<Value>): ReactNode {
  const name = useId();
  return (
    <div role="radiogroup" aria-label={label} className="flex flex-wrap gap-1.5">
      {(Object.keys(options) as Value[]).map((option) => (
        <label
          key={option}
          className="relative flex h-7 items-center rounded-lg border px-2.5 font-medium text-muted text-sm transition-colors hover:text-ink has-checked:border-line-strong has-checked:bg-fill has-checked:text-ink"
        >
          <input
            type="radio"
            name={name}
            checked={option === value}
            onChange={(): void => onChange(option)}
            className="absolute -inset-px cursor-pointer appearance-none rounded-lg"
          />
          {options[option]}
        </label>
      ))}
    </div>
  );
}

import { type ComponentProps, type ReactNode, useId } from "react";

interface InputProps extends ComponentProps<"input"> {
  onText: (text: string) => void;
}

export function Input({ onText, className = "h-8 w-full", ...props }: InputProps): ReactNode {
  return (
    <input
      autoComplete="off"
      autoCapitalize="none"
      spellCheck={false}
      // The server says what is wrong with a number better than the browser does.
      step={props.type === "number" ? "any" : undefined}
      onChange={(event): void => onText(event.target.value)}
      className={`rounded-lg border border-line-strong bg-page px-2.5 pointer-coarse:text-lg text-sm focus-visible:-outline-offset-1 ${className}`}
      {...props}
    />
  );
}

export function Field({ label, hint, ...props }: InputProps & { label: string; hint?: ReactNode }): ReactNode {
  const id = useId();
  return (
    <div className="min-w-0 flex-1">
      <label htmlFor={id} className="mb-1 block font-medium text-sm">
        {label}
      </label>
      <Input id={id} aria-describedby={hint ? `${id}hint` : undefined} {...props} />
      {hint && (
        <p id={`${id}hint`} className="mt-1 text-muted text-xs">
          {hint}
        </p>
      )}
    </div>
  );
}

/** What a number field holds; undefined when it is empty. */
export function numberIn(text: string): number | undefined {
  return text === "" ? undefined : Number(text);
}

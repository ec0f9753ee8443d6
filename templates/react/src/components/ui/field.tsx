import { type ComponentProps, type CSSProperties, createContext, type ReactNode, use, useId } from "react";
import { cn } from "@/lib";
import { Icon, type IconSource } from "./icon";

type Wiring = { id?: string; "aria-labelledby"?: string; "aria-describedby"?: string; "aria-invalid"?: boolean };

/** The attributes that tie a control to the Field around it. */
export const FieldWiring = createContext<Wiring>({});

export function Label({ className, ...props }: ComponentProps<"label">) {
  // biome-ignore lint/a11y/noLabelWithoutControl: the caller supplies htmlFor or a nested control
  return <label className={cn("text-sm font-medium", className)} {...props} />;
}

type FieldProps = { label: ReactNode; hint?: ReactNode; error?: ReactNode; className?: string; children: ReactNode };

/** Labels one control, and shows its hint or its error. */
export function Field({ label, hint, error, className, children }: FieldProps) {
  const id = useId();
  const note = error || hint;
  const wiring = {
    id,
    "aria-labelledby": `${id}-label`,
    "aria-describedby": note ? `${id}-note` : undefined,
    "aria-invalid": error ? true : undefined,
  };
  return (
    <div className={cn("flex min-w-0 flex-col gap-1.5", className)}>
      <Label id={`${id}-label`} htmlFor={id}>
        {label}
      </Label>
      <FieldWiring value={wiring}>{children}</FieldWiring>
      {note && (
        <p
          id={`${id}-note`}
          role={error ? "alert" : undefined}
          className={cn("text-[0.8125rem]", error ? "text-destructive" : "text-muted-foreground")}
        >
          {note}
        </p>
      )}
    </div>
  );
}

// Text is 16px on phones, because iOS zooms in on anything smaller.
const control =
  "h-10 w-full min-w-0 rounded-lg border border-input bg-card px-3 text-base text-foreground shadow-xs transition-[border-color,box-shadow] placeholder:text-muted-foreground/80 focus-visible:border-ring focus-visible:outline-hidden focus-visible:ring-3 focus-visible:ring-ring/20 disabled:opacity-50 aria-invalid:border-destructive aria-invalid:ring-destructive/20 sm:text-sm";

export function Input({ icon, className, ...props }: ComponentProps<"input"> & { icon?: IconSource }) {
  const input = (
    <input
      {...use(FieldWiring)}
      className={cn(
        control,
        "file:mr-3 file:h-full file:font-medium file:text-primary",
        icon ? "h-full pl-9" : className,
      )}
      {...props}
    />
  );
  if (!icon) return input;
  return (
    <div className={cn("relative h-10 w-full", className)}>
      <Icon icon={icon} className="pointer-events-none absolute inset-y-0 left-3 my-auto text-muted-foreground" />
      {input}
    </div>
  );
}

export function Textarea({ className, ...props }: ComponentProps<"textarea">) {
  return <textarea rows={4} {...use(FieldWiring)} className={cn(control, "h-auto py-2", className)} {...props} />;
}

export type Option<T extends string> = T | { value: T; label: string };

export const toOption = <T extends string>(option: Option<T>) =>
  typeof option === "string" ? { value: option, label: option } : option;

type SelectProps<T extends string> = Omit<ComponentProps<"select">, "value"> & {
  value?: T | number;
  options?: readonly Option<string>[];
  placeholder?: string;
  onValueChange?: (value: NoInfer<T>) => void;
};

export function Select<T extends string = string>({
  options,
  placeholder,
  onValueChange,
  onChange,
  className,
  children,
  ...props
}: SelectProps<T>) {
  return (
    <select
      {...use(FieldWiring)}
      className={cn(control, "ui-select truncate pr-8", className)}
      onChange={(event) => {
        onChange?.(event);
        onValueChange?.(event.target.value as T);
      }}
      {...props}
    >
      {placeholder && <option value="">{placeholder}</option>}
      {options?.map(toOption).map(({ value, label }) => (
        <option key={value} value={value}>
          {label}
        </option>
      ))}
      {children}
    </select>
  );
}

type SliderProps = Omit<ComponentProps<"input">, "value" | "min" | "max" | "onChange"> & {
  value: number;
  min?: number;
  max?: number;
  onValueChange: (value: number) => void;
};

export function Slider({ min = 0, max = 100, onValueChange, className, style, ...props }: SliderProps) {
  const filled = max > min ? (props.value - min) / (max - min) : 0;
  return (
    <input
      type="range"
      min={min}
      max={max}
      {...use(FieldWiring)}
      className={cn("ui-slider", className)}
      style={{ "--filled": `${filled * 100}%`, ...style } as CSSProperties}
      onChange={(event) => onValueChange(event.target.valueAsNumber)}
      {...props}
    />
  );
}

import { type ComponentProps, type ReactNode, use, useId } from "react";
import { cn } from "@/lib";
import { FieldWiring, type Option, toOption } from "./field";

type ChoiceProps = ComponentProps<"input"> & { label?: ReactNode; onCheckedChange?: (checked: boolean) => void };

function Choice({ look, label, onCheckedChange, onChange, className, ...props }: ChoiceProps & { look: string }) {
  const wiring = use(FieldWiring);
  const input = (
    <input
      type="checkbox"
      {...(label ? {} : wiring)}
      className={cn(look, !label && ["disabled:opacity-50", className])}
      onChange={(event) => {
        onChange?.(event);
        onCheckedChange?.(event.target.checked);
      }}
      {...props}
    />
  );
  if (!label) return input;
  return (
    // biome-ignore lint/a11y/noLabelWithoutControl: the control is `input`, above
    <label
      className={cn("flex w-fit cursor-pointer items-center gap-2.5 py-0.5 text-sm has-disabled:opacity-50", className)}
    >
      {input}
      <span className="min-w-0">{label}</span>
    </label>
  );
}

export function Checkbox(props: ChoiceProps) {
  return <Choice look="ui-checkbox" {...props} />;
}

export function Switch(props: ChoiceProps) {
  return <Choice look="ui-switch" role="switch" {...props} />;
}

type RadioGroupProps<T extends string> = ComponentProps<"div"> & {
  options: readonly Option<string>[];
  value: T | null | undefined;
  onValueChange: (value: NoInfer<T>) => void;
};

export function RadioGroup<T extends string = string>({
  options,
  value,
  onValueChange,
  className,
  ...props
}: RadioGroupProps<T>) {
  const name = useId();
  return (
    <div role="radiogroup" {...use(FieldWiring)} className={cn("flex flex-col gap-x-5 gap-y-2", className)} {...props}>
      {options.map(toOption).map((option) => (
        <Choice
          key={option.value}
          look="ui-radio"
          type="radio"
          name={name}
          {...option}
          checked={option.value === value}
          onChange={() => onValueChange(option.value as T)}
        />
      ))}
    </div>
  );
}

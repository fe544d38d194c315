import type { ComponentChildren, JSX } from "preact";
import { useId } from "preact/hooks";
import { humanize } from "./format.ts";

interface FieldProps {
  name: string;
  label?: string;
  defaultValue?: string | null | undefined;
  required?: boolean;
  /** If set, the field is a drop-down list of these values. */
  options?: readonly string[];
  multiline?: boolean;
}

export function Field({
  name,
  label = humanize(name),
  defaultValue,
  required,
  options,
  multiline,
}: FieldProps): JSX.Element {
  const common = { id: useId(), name, required };
  const text = { ...common, defaultValue: defaultValue ?? "" };
  return (
    <div class="field">
      <label for={common.id}>{label}</label>
      {!options && (multiline ? <textarea {...text} rows={4} /> : <input {...text} autocomplete="off" />)}
      {options && (
        <select {...common}>
          {(required ? options : ["", ...options]).map((option) => (
            <option key={option} value={option} selected={option === defaultValue}>
              {humanize(option) || "Not set"}
            </option>
          ))}
        </select>
      )}
    </div>
  );
}

interface SelectFieldProps {
  name: string;
  label: string;
  options: (readonly [value: string, label: string])[];
  value?: string;
  onChange?(value: string): void;
  /** A hint or a warning below the list. */
  children?: ComponentChildren;
}

/** A drop-down list whose options have labels of their own, or whose value changes the rest of the form. */
export function SelectField({ name, label, options, value, onChange, children }: SelectFieldProps): JSX.Element {
  const id = useId();
  return (
    <div class="field">
      <label for={id}>{label}</label>
      <select id={id} name={name} value={value} onChange={(event) => onChange?.(event.currentTarget.value)}>
        {options.map(([option, text]) => (
          <option key={option} value={option}>
            {text}
          </option>
        ))}
      </select>
      {children}
    </div>
  );
}

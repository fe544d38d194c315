import type { JSX } from "preact";
import { useQuery } from "../data/url.ts";
import { humanize } from "./format.ts";

interface SelectFilterProps<Option> {
  name: string;
  label?: string;
  /** The text of the option that filters nothing. */
  anyLabel?: string;
  options: readonly Option[];
  formatOption?(option: Option): string;
}

/** A drop-down filter that is stored in the URL parameter `name`. It shows any value that the URL has. */
export function SelectFilter<Option extends string>(props: SelectFilterProps<Option>): JSX.Element {
  const { name, options, formatOption = humanize, label = humanize(name) } = props;
  const [query, change] = useQuery();
  const value = query[name] ?? "";
  return (
    <select
      aria-label={label}
      value={value}
      onChange={(event) => change({ [name]: event.currentTarget.value, cursor: undefined })}
    >
      <option value="">{props.anyLabel ?? `Any ${label.toLowerCase()}`}</option>
      {value && !options.includes(value as Option) && <option value={value}>{value}</option>}
      {options.map((option) => (
        <option key={option} value={option}>
          {formatOption(option)}
        </option>
      ))}
    </select>
  );
}

export function TextFilter({ name, label }: { name: string; label: string }): JSX.Element {
  const [query, change] = useQuery();
  return (
    <input
      type="search"
      aria-label={label}
      placeholder={label}
      value={query[name] ?? ""}
      onInput={(event) => change({ [name]: event.currentTarget.value, cursor: undefined }, { replace: true })}
    />
  );
}

/** While it is checked, the URL parameter `name` is set to `value`. */
export function CheckboxFilter(props: { name: string; label: string; value?: string }): JSX.Element {
  const { name, label, value = "true" } = props;
  const [query, change] = useQuery();
  const isOn = query[name] === value;
  return (
    <label class="checkbox-label">
      <input type="checkbox" checked={isOn} onChange={() => change({ [name]: isOn ? "" : value, cursor: "" })} />{" "}
      {label}
    </label>
  );
}

import type { JSX } from "preact";
import { useQuery } from "../data/location.ts";
import { words } from "./marks.tsx";

/** Narrows a list by one parameter of the URL. */
export function Choice({ name, options }: { name: string; options: readonly string[] }): JSX.Element {
  const [query, change] = useQuery();
  return (
    <select
      aria-label={words(name)}
      value={query[name] ?? ""}
      onChange={(event) => change({ [name]: event.currentTarget.value, cursor: undefined })}
    >
      <option value="">Any {words(name).toLowerCase()}</option>
      {options.map((option) => (
        <option key={option} value={option}>
          {words(option)}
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

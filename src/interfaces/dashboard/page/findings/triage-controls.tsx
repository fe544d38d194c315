import type { JSX } from "preact";
import type { Triage } from "../../../../contracts/finding-api.ts";
import { useCan } from "../data/session.ts";
import { Tag, words } from "../ui/marks.tsx";
import { DISPOSITION_KEYS, type Listed, STATUS_KEYS } from "./terms.ts";

/** A button for each status and disposition. With `current`, the values that it has show as pressed. */
export function TriageButtons({ apply, current }: { apply(change: Triage): void; current?: Listed }): JSX.Element {
  const allowed = useCan("operator");
  const group = (field: keyof Triage, keys: Record<string, string>): JSX.Element => (
    <fieldset class="triage-group" disabled={!allowed} title={allowed ? undefined : "This needs the operator token"}>
      <legend class="unseen">{words(field)}</legend>
      {Object.entries(keys).map(([value, key]) => (
        <button
          key={value}
          type="button"
          aria-pressed={current && current[field] === value}
          aria-keyshortcuts={key}
          title={`Key: ${key}`}
          onClick={() => apply({ [field]: value })}
        >
          {words(value)}
        </button>
      ))}
    </fieldset>
  );
  return (
    <>
      {group("status", STATUS_KEYS)}
      {group("disposition", DISPOSITION_KEYS)}
    </>
  );
}

/** The triage that is on its way to the machine. */
export function Pending({ of: { pending = [] } }: { of: Listed }): JSX.Element | null {
  if (pending.length === 0) return null;
  const latest = (field: keyof Triage) => pending.findLast((command) => command[field])?.[field];
  const changes = [latest("status"), latest("disposition"), pending.some(({ has_note }) => has_note) && "note"];
  return <Tag tone="medium">Pending: {words(changes.filter(Boolean).join(", ")).toLowerCase()}</Tag>;
}

export function KeyHints({ hints }: { hints: Record<string, string> }): JSX.Element {
  return (
    <p class="key-hints muted">
      {Object.entries({ ...hints, "o t p c": "status", "0 1 2 3 4": "disposition", z: "undo" }).map(([keys, does]) => (
        <span key={keys}>
          {keys.split(" ").map((key) => (
            <kbd key={key}>{key}</kbd>
          ))}
          {does}
        </span>
      ))}
    </p>
  );
}

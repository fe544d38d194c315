import type { JSX } from "preact";
import type { Triage } from "../../../../../contracts/finding-api.ts";
import { useHasRole } from "../../data/session.ts";
import { humanize } from "../../ui/format.ts";
import { NEEDS_OPERATOR_TOKEN } from "../../ui/operator-button.tsx";
import { Tag } from "../../ui/tags.tsx";
import type { ListedFinding } from "../listed-finding.ts";
import { DISPOSITION_KEYS, STATUS_KEYS } from "./keyboard-shortcuts.ts";

/** A button for each status and disposition. If `current` is given, its values are shown as pressed. */
export function TriageButtons({
  apply,
  current,
}: {
  apply(change: Triage): void;
  current?: ListedFinding;
}): JSX.Element {
  const isOperator = useHasRole("operator");
  const group = (field: keyof Triage, keys: Record<string, string>): JSX.Element => (
    <fieldset class="button-group" disabled={!isOperator} title={isOperator ? undefined : NEEDS_OPERATOR_TOKEN}>
      <legend class="visually-hidden">{humanize(field)}</legend>
      {Object.entries(keys).map(([value, key]) => (
        <button
          key={value}
          type="button"
          aria-pressed={current && current[field] === value}
          aria-keyshortcuts={key}
          title={`Shortcut: ${key}`}
          onClick={() => apply({ [field]: value })}
        >
          {humanize(value)}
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

/** On the edge, the triage changes that are queued and that the machine has not yet confirmed. */
export function PendingTriageTag({ finding: { pending = [] } }: { finding: ListedFinding }): JSX.Element | null {
  if (pending.length === 0) return null;
  const latest = (field: keyof Triage) => pending.findLast((command) => command[field])?.[field];
  const changes = [latest("status"), latest("disposition"), pending.some(({ has_note }) => has_note) && "note"];
  return <Tag tone="medium">Pending: {humanize(changes.filter(Boolean).join(", ")).toLowerCase()}</Tag>;
}

/** Triage by keyboard. The keys that move and select in the queue are bound in `queue/findings-table.tsx`. */

import { useLayoutEffect, useRef } from "preact/hooks";
import type { Triage } from "../../../../../contracts/finding-api.ts";
import type { Disposition, Status } from "../../../../../contracts/mod.ts";
import { hasModifierKey, TEXT_INPUTS } from "../../ui/keyboard.ts";

export type Shortcuts = Record<string, () => void>;

// These list every status and disposition again, because importing the contracts' lists would bundle TypeBox.
export const STATUS_KEYS: Record<Status, string> = { open: "o", triaged: "t", in_progress: "p", closed: "c" };

export const DISPOSITION_KEYS: Record<Disposition, string> = {
  unreviewed: "0",
  true_positive: "1",
  false_positive: "2",
  expected: "3",
  accepted_risk: "4",
};

/** A shortcut for each status and disposition, and `z` to undo. */
export function triageShortcuts(apply: (change: Triage) => void, undo: () => void): Shortcuts {
  const bind = (field: keyof Triage, keys: Record<string, string>): Shortcuts =>
    Object.fromEntries(Object.entries(keys).map(([value, key]) => [key, () => apply({ [field]: value })]));
  return { ...bind("status", STATUS_KEYS), ...bind("disposition", DISPOSITION_KEYS), z: undo };
}

/** Binds single-key shortcuts for the current page. They are ignored while the user types or a dialog is open. */
export function useShortcuts(shortcuts: Shortcuts): void {
  const latest = useRef(shortcuts);
  latest.current = shortcuts;
  useLayoutEffect(() => {
    function onKeyDown(event: KeyboardEvent): void {
      if (event.defaultPrevented || hasModifierKey(event)) return;
      if (document.activeElement?.matches(TEXT_INPUTS) || document.querySelector("dialog[open]")) return;
      // Holding down j or k keeps moving, but holding a triage key must not change one finding after another.
      if (event.repeat && !"jk".includes(event.key)) return;
      const handler = latest.current[event.key];
      if (!handler) return;
      event.preventDefault();
      handler();
    }
    addEventListener("keydown", onKeyDown);
    return () => removeEventListener("keydown", onKeyDown);
  }, []);
}

import { useRef } from "preact/hooks";
import { messageOf } from "../../../../../base/errors.ts";
import { counted } from "../../../../../base/text/counted.ts";
import type { Triage } from "../../../../../contracts/finding-api.ts";
import { apiWrite } from "../../data/api.ts";
import { useHasRole, useIsEdge } from "../../data/session.ts";
import { humanize } from "../../ui/format.ts";
import { toast, toastError } from "../../ui/toasts.tsx";
import type { ListedFinding } from "../listed-finding.ts";
import { type Shortcuts, triageShortcuts } from "./keyboard-shortcuts.ts";

interface TriageControls {
  apply(change: Triage): void;
  shortcuts: Shortcuts;
}

/** Queues a command for the finding's machine to apply the change. */
export function queueTriage(finding: string, change: Triage & { note?: string }): Promise<unknown> {
  return apiWrite("POST", "/control/commands", { kind: "triage", payload: { finding, ...change } });
}

async function sendTriage(ids: string[], change: Triage, isEdge: boolean): Promise<void> {
  if (!isEdge) return apiWrite("POST", "/findings/triage", { ids, ...change });
  const results = await Promise.allSettled(ids.map((id) => queueTriage(id, change)));
  const failures = results.filter((result) => result.status === "rejected");
  if (!failures[0]) return;
  const failed = `${failures.length} of ${counted(ids.length, "finding")}`;
  throw new Error(`Could not queue the change for ${failed}: ${messageOf(failures[0].reason)}`);
}

/** Triages `targets`, with undo. `onApplied` runs once the server has accepted a change. */
export function useTriage(targets: ListedFinding[], onApplied?: () => void): TriageControls {
  const [isEdge, isOperator] = [useIsEdge(), useHasRole("operator")];
  const lastChange = useRef<{ field: keyof Triage; findings: ListedFinding[] } | undefined>(undefined);
  // Changes are sent one at a time, so that fast key presses take effect in order.
  const pendingWork = useRef(Promise.resolve());

  function enqueue(work: () => Promise<string>): void {
    if (isOperator) pendingWork.current = pendingWork.current.then(work).then(toast, toastError);
    else toast("Triage needs the operator token", "critical");
  }

  function apply(change: Triage): void {
    if (targets.length === 0) {
      toast("Choose a finding first: press j to move to one, or x to select it", "neutral");
      return;
    }
    enqueue(async () => {
      const ids = targets.map(({ id }) => id);
      await sendTriage(ids, change, isEdge);
      lastChange.current = { field: change.status ? "status" : "disposition", findings: targets };
      onApplied?.();
      const value = humanize(change.status ?? change.disposition ?? "").toLowerCase();
      const summary = `Marked ${counted(targets.length, "finding")} as ${value}`;
      return `${summary}${isEdge ? ", pending until the machine confirms" : ""}. Press z to undo`;
    });
  }

  async function undo(): Promise<string> {
    if (!lastChange.current) return "Nothing to undo";
    const { field, findings } = lastChange.current;
    for (const value of new Set(findings.map((finding) => finding[field]))) {
      const ids = findings.filter((finding) => finding[field] === value).map(({ id }) => id);
      await sendTriage(ids, { [field]: value }, isEdge);
    }
    lastChange.current = undefined;
    return `Undid the last change to ${counted(findings.length, "finding")}`;
  }

  return { apply, shortcuts: triageShortcuts(apply, () => enqueue(undo)) };
}

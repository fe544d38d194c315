import { useRef } from "preact/hooks";
import type { Triage } from "../../../../contracts/finding-api.ts";
import { write } from "../data/request.ts";
import { useCan, useIsEdge } from "../data/session.ts";
import { count, words } from "../ui/marks.tsx";
import { toast } from "../ui/toasts.tsx";
import type { Keys } from "./keys.ts";
import { DISPOSITION_KEYS, type Listed, STATUS_KEYS } from "./terms.ts";

export interface Triaging {
  apply(change: Triage): void;
  /** One for each status and disposition, and `z` to undo. */
  keys: Keys;
}

/** Asks the machine that owns the finding to change it. */
export function queueTriage(finding: string, change: Triage & { note?: string }): Promise<unknown> {
  return write("POST", "/control/commands", { kind: "triage", payload: { finding, ...change } });
}

async function send(ids: string[], change: Triage, isEdge: boolean): Promise<void> {
  if (!isEdge) return write("POST", "/findings/triage", { ids, ...change });
  const results = await Promise.allSettled(ids.map((id) => queueTriage(id, change)));
  const refused = results.filter((result) => result.status === "rejected");
  if (refused[0]) throw new Error(`${refused.length} of ${ids.length} not queued: ${refused[0].reason.message}`);
}

/** Triage of `targets`. `done` runs once a change has been taken. */
export function useTriage(targets: Listed[], done?: () => void): Triaging {
  const [isEdge, allowed] = [useIsEdge(), useCan("operator")];
  const last = useRef<{ field: keyof Triage; findings: Listed[] } | undefined>(undefined);
  // One at a time, so that quick keys take effect in the order in which they were pressed.
  const turn = useRef(Promise.resolve());

  function run(work: () => Promise<string>): void {
    if (allowed) turn.current = turn.current.then(work).then(toast, (error: Error) => toast(error.message, "critical"));
    else toast("Triage needs the operator token", "critical");
  }

  function apply(change: Triage): void {
    if (targets.length === 0) {
      toast("Choose a finding first, with j or x", "quiet");
      return;
    }
    run(async () => {
      const ids = targets.map(({ id }) => id);
      await send(ids, change, isEdge);
      last.current = { field: change.status ? "status" : "disposition", findings: targets };
      done?.();
      const said = `${words(change.status ?? change.disposition ?? "")}: ${count(targets.length, "finding")}`;
      return `${said}${isEdge ? ", pending until the machine confirms" : ""}. Press z to undo`;
    });
  }

  async function undo(): Promise<string> {
    if (!last.current) return "Nothing to undo";
    const { field, findings } = last.current;
    for (const value of new Set(findings.map((finding) => finding[field]))) {
      const ids = findings.filter((finding) => finding[field] === value).map(({ id }) => id);
      await send(ids, { [field]: value }, isEdge);
    }
    last.current = undefined;
    return `Undone for ${count(findings.length, "finding")}`;
  }

  const bind = (field: keyof Triage, keys: Record<string, string>): Keys =>
    Object.fromEntries(Object.entries(keys).map(([value, key]) => [key, () => apply({ [field]: value })]));
  return {
    apply,
    keys: { ...bind("status", STATUS_KEYS), ...bind("disposition", DISPOSITION_KEYS), z: () => run(undo) },
  };
}

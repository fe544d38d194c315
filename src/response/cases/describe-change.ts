/** The dashboard imports this file directly, so it must import nothing but types. */
import type { CaseChange } from "../../contracts/mod.ts";

/** A part's name within its case: `E1` of `CASE-…-E1`. */
export function partName(id: string): string {
  return id.replace(/^CASE-[\dA-F]{16}-/, "");
}

/** What the actor did, as a phrase to put after their name. */
export function describeCaseChange({ action, subject, from, to }: CaseChange): string {
  const part = partName(subject ?? "");
  const words: Record<CaseChange["action"], string> = {
    opened: subject ? `promoted ${subject} to a case` : "opened the case",
    status: `changed the status from ${from} to ${to}`,
    owner: `set the owner to ${to ?? "nobody"}`,
    team: `set the team to ${to ?? "none"}`,
    added: `added ${to ?? part}`,
    removed: `removed ${from ?? part}`,
    evidence: `added evidence ${part}`,
    hypothesis: `added hypothesis ${part}`,
    supports: `found that ${partName(to ?? "")} supports ${part}`,
    refutes: `found that ${partName(to ?? "")} refutes ${part}`,
    task: `added task ${part}`,
    task_status: `${to === "done" ? "finished" : "reopened"} task ${part}`,
    task_assignee: `gave task ${part} to ${to ?? "nobody"}`,
    note: "added a note",
  };
  return words[action];
}

/** An entry of the audit trail, in words. */
import type { AuditItem } from "../../../../contracts/mod.ts";
import { pageOf } from "../data/location.ts";
import { words } from "../ui/marks.tsx";

/** It reads: the actor, `before`, the subject, `after`. */
export interface Sentence {
  before: string;
  subject: string;
  after: string;
  /** The subject's page. */
  to: string | undefined;
  /** What was written, or what the subject is about. */
  quote: string | undefined;
}

/** `@` stands for the subject, and `{name}` for a value of the detail. */
const SENTENCES: Record<string, string> = {
  "finding.created": "opened @ as {to}",
  "finding.note": "added a note to @",
  "policy.set": "recorded the first @",
  "policy.changed": "changed the @",
  "case.opened": "opened @",
  "case.note": "added a note to @",
  "case.added": "added {subject} to @",
  "case.removed": "removed {subject} from @",
  "case.task": "added a task to @",
  "case.evidence": "added evidence to @",
  "case.hypothesis": "added a hypothesis to @",
  "case.supports": "noted evidence that supports a hypothesis of @",
  "case.refutes": "noted evidence that refutes a hypothesis of @",
  "action.proposed": "proposed @",
  "action.approved": "approved @",
  "action.rejected": "rejected @",
  "action.expired": "let the approval of @ expire",
  "action.execute_started": "began to execute @",
  "action.executed": "executed @",
  "action.failed": "failed to execute @",
  "action.rollback_started": "began to roll back @",
  "action.stopped": "could not finish the work on @",
  "candidate.raised": "raised the candidate @",
  "action.rolled_back": "rolled back @",
  "command.queued": "queued the {kind} command @",
  "command.canceled": "canceled the {kind} command @",
  "runner.renamed": "renamed the runner @ to {to}",
  "package.watched": "began to watch @",
  "package.unwatched": "stopped watching @",
  "advisories.import": "imported @",
  "model.asked": "asked a model about @",
  "model.explained": "stored a model's explanation of @",
  "ontology.conflict_resolved": "chose {source} for the {property} of @",
  "ontology.merged": "merged @ into {into}",
  "ontology.unmerged": "undid the merge of @",
  "store.restored": "restored the @ from a backup",
};

const PAGES: Record<string, (subject: string) => string> = {
  finding: pageOf.finding,
  case: pageOf.case,
  action: pageOf.action,
  candidate: pageOf.candidate,
  asset: pageOf.object,
  package: pageOf.object,
  model: pageOf.object,
  ontology: pageOf.object,
  command: () => "/automation/commands",
  runner: () => "/automation",
  advisories: () => "/system/sources",
};

/** The families of actions. */
export const FAMILIES = [...Object.keys(PAGES), "policy", "store"].sort();

/** A word of ours, such as `true_positive` or `HIGH`, reads as prose. Names and IDs stay as they are. */
function inProse(value: string): string {
  return /^(?:[a-z_]+|[A-Z]+)$/.test(value) ? words(value).toLowerCase() : value;
}

function templateOf({ action, detail }: AuditItem): string {
  const step = words(action.slice(action.indexOf(".") + 1)).toLowerCase();
  if (detail.to) return detail.from ? `changed the ${step} of @ from {from} to {to}` : `set the ${step} of @ to {to}`;
  return detail.from ? `cleared the ${step} of @` : `recorded “${step}” for @`;
}

export function sentenceOf(entry: AuditItem): Sentence {
  const { action, subject, detail } = entry;
  const known = Object.hasOwn(SENTENCES, action) ? SENTENCES[action] : undefined;
  const template = known ?? templateOf(entry);
  const [before = "", after = ""] = template
    .split("@")
    .map((part) => part.replace(/\{(\w+)\}/g, (_, name: string) => inProse(detail[name] ?? "?")));
  const [family = ""] = action.split(".");
  const written = /^case\.(?:note|task|evidence|hypothesis)$/.test(action) ? detail.to : undefined;
  const plan =
    detail.target && [`${words(detail.kind ?? "")}: ${detail.target}`, detail.note].filter(Boolean).join(" · ");
  const quote = written ?? plan ?? detail.text ?? detail.title ?? detail.note ?? detail.reason;
  return { before, subject, after, to: FAMILIES.includes(family) ? PAGES[family]?.(subject) : undefined, quote };
}

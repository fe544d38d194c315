/** An entry of the audit trail, in words. */

import type { AuditItem } from "../../../../contracts/mod.ts";
import { pageUrl } from "../data/page-urls.ts";
import { humanize } from "../ui/format.ts";

/** It reads: the actor, `before`, the subject, `after`. */
interface AuditSentence {
  before: string;
  subject: string;
  after: string;
  /** The subject's page. */
  to: string | undefined;
  /** What was written, or what the subject is about. */
  quote: string | undefined;
}

/** `@` stands for the subject, and `{name}` for a value of the detail. */
const TEMPLATES: Record<string, string> = {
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

const SUBJECT_PAGES: Record<string, (subject: string) => string> = {
  finding: pageUrl.finding,
  case: pageUrl.case,
  action: pageUrl.action,
  candidate: pageUrl.candidate,
  asset: pageUrl.object,
  package: pageUrl.object,
  model: pageUrl.object,
  ontology: pageUrl.object,
  command: () => "/automation/commands",
  runner: () => "/automation",
  advisories: () => "/system/sources",
};

/** The families of actions. */
export const ACTION_CATEGORIES = [...Object.keys(SUBJECT_PAGES), "policy", "store"].sort();

/** A word of ours, such as `true_positive` or `HIGH`, reads as prose. Names and IDs stay as they are. */
function humanizeValue(value: string): string {
  return /^(?:[a-z_]+|[A-Z]+)$/.test(value) ? humanize(value).toLowerCase() : value;
}

function fallbackTemplate({ action, detail }: AuditItem): string {
  const step = humanize(action.slice(action.indexOf(".") + 1)).toLowerCase();
  if (detail.to) return detail.from ? `changed the ${step} of @ from {from} to {to}` : `set the ${step} of @ to {to}`;
  return detail.from ? `cleared the ${step} of @` : `recorded “${step}” for @`;
}

export function describeAuditEntry(entry: AuditItem): AuditSentence {
  const { action, subject, detail } = entry;
  const known = Object.hasOwn(TEMPLATES, action) ? TEMPLATES[action] : undefined;
  const template = known ?? fallbackTemplate(entry);
  const [before = "", after = ""] = template
    .split("@")
    .map((part) => part.replace(/\{(\w+)\}/g, (_, name: string) => humanizeValue(detail[name] ?? "?")));
  const [category = ""] = action.split(".");
  const caseText = /^case\.(?:note|task|evidence|hypothesis)$/.test(action) ? detail.to : undefined;
  const plan =
    detail.target && [`${humanize(detail.kind ?? "")}: ${detail.target}`, detail.note].filter(Boolean).join(" · ");
  const quote = caseText ?? plan ?? detail.text ?? detail.title ?? detail.note ?? detail.reason;
  return {
    before,
    subject,
    after,
    to: ACTION_CATEGORIES.includes(category) ? SUBJECT_PAGES[category]?.(subject) : undefined,
    quote,
  };
}

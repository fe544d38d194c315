/** Turns an audit trail entry into a sentence. */

import type { AuditItem } from "../../../../contracts/mod.ts";
import { pageUrl } from "../data/page-urls.ts";
import { humanize } from "../ui/format.ts";

/** The sentence is the actor, `before`, `subject` and `after`, in that order. */
interface AuditSentence {
  before: string;
  subject: string;
  after: string;
  /** The subject's page. */
  to: string | undefined;
  /** Text shown below the sentence, such as a note, a title or an action's target. */
  quote: string | undefined;
}

/** `@` stands for the subject, and `{name}` for that field of the entry's `detail`. */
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
  "case.supports": "linked evidence that supports a hypothesis of @",
  "case.refutes": "linked evidence that refutes a hypothesis of @",
  "action.proposed": "proposed @",
  "action.approved": "approved @",
  "action.rejected": "rejected @",
  "action.expired": "let the approval of @ expire",
  "action.execute_started": "started executing @",
  "action.executed": "executed @",
  "action.failed": "failed to execute @",
  "action.rollback_started": "started rolling back @",
  "action.stopped": "could not finish executing or rolling back @",
  "candidate.raised": "flagged the candidate @",
  "action.rolled_back": "rolled back @",
  "command.queued": "queued the {kind} command @",
  "command.canceled": "canceled the {kind} command @",
  "runner.renamed": "renamed the runner @ to {to}",
  "runner.retired": "retired the runner @",
  "runner.acknowledged": "acknowledged the notices of the runner @",
  "package.watched": "started watching @",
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

/** The part of an action's name before the dot, by which the audit trail can be filtered. */
export const ACTION_CATEGORIES = [...Object.keys(SUBJECT_PAGES), "policy", "store"].sort();

/** Turns an enum value such as `true_positive` or `HIGH` into plain words. Names and IDs are left as they are. */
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

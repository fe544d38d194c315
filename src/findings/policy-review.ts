/** Separates policy changes made by approved actions from those made without approval, which become findings. */
import { readMeta, type Store, writeMeta } from "../../db/mod.ts";
import { POLICY_RUNTIME } from "../contracts/mod.ts";
import {
  auditPolicy,
  changedItems,
  findItemValue,
  isSameValue,
  type LoadedPolicy,
  type PolicyItem,
  type PolicyItemChange,
  weakensPolicy,
} from "../detection/rules/mod.ts";
import { type RaisedFinding, raisedFindingId, raiseFinding } from "./raise.ts";

/** This rule is built in, and is not in any rule file. */
export const POLICY_CHANGE_RULE = "policy-changed-without-approval";

const NAMED_IN_TITLE = 3;
const MAX_EVIDENCE = 100;

const NOUNS: Record<PolicyItem["part"], string> = {
  rules: "rule",
  switches: "switch of rule",
  tunings: "tuning of rule",
  suppressions: "suppression",
  trusted_hosts: "trusted host",
  trusted_paths: "trusted path",
  denied_packages: "denied package",
  denied_hosts: "denied host",
};

/** What an approved action is about to write. */
interface ExpectedChange {
  actor: string;
  items: PolicyItem[];
}

/**
 * Call this before writing the policy, so that a crash after the write leaves no change unexplained. The next review
 * clears it.
 */
export function expectPolicyChange(store: Store, intent: ExpectedChange): void {
  store.write(() => writeMeta(store, "policy_intent", JSON.stringify(intent)));
}

function describeChange({ part, name, before, after }: PolicyItemChange): string {
  if (part === "switches" && after) return `rule ${name} switched ${after.enabled ? "on" : "off"}`;
  return `${NOUNS[part]} ${name} ${before ? (after ? "changed" : "removed") : "added"}`;
}

function toPolicyFinding(store: Store, changes: PolicyItemChange[], loaded: LoadedPolicy): RaisedFinding {
  const weakening = new Set(changes.filter((change) => weakensPolicy(change, loaded)));
  const ordered = [...new Set([...weakening, ...changes])];
  const time = Date.now();
  // The time is part of the ID, since the same edit made again later is a separate change.
  const id = raisedFindingId(store, ["policy", readMeta(store, "audit_head") ?? "", String(time)]);
  const title = weakening.size > 0 ? "Policy weakened without approval" : "Policy changed without approval";
  const more = ordered.length > NAMED_IN_TITLE ? ` and ${ordered.length - NAMED_IN_TITLE} more` : "";
  return {
    id,
    title: `${title}: ${ordered.slice(0, NAMED_IN_TITLE).map(describeChange).join(", ")}${more}`,
    runtime: POLICY_RUNTIME,
    rule: {
      id: POLICY_CHANGE_RULE,
      severity: weakening.size > 0 ? "HIGH" : "LOW",
      title,
      why: "The policy decides what is reported, and no approved action made this change. It is in force all the same.",
      advice: "If the edit is yours, set this finding's disposition to expected. If not, undo it and find who made it.",
      harmless: "You edited the file yourself, or restored an older one.",
      attack_types: ["evasion"],
      mitre: [],
    },
    evidence: ordered.slice(0, MAX_EVIDENCE).map((change, index) => {
      const values = [change.before, change.after].map((value) => (value ? JSON.stringify(value) : "none"));
      const showsValues = change.part !== "rules" && !change.part.startsWith("trusted");
      const summary = showsValues ? `${describeChange(change)}: ${values.join(" → ")}` : describeChange(change);
      return {
        id: `${id}.${index}`,
        time,
        kind: "record",
        tool: "policy",
        summary,
        outcome: "succeeded",
        locator: change.file,
      };
    }),
  };
}

/** Whether this is the policy that the last review saw, so that any edit by hand has been reported. */
export function isPolicyReviewed(store: Store, { items }: LoadedPolicy): boolean {
  return readMeta(store, "policy_items") === JSON.stringify(items);
}

/**
 * Audits the policy, and raises one finding for everything that changed without approval since the last review. A
 * store's first review only records the policy. Take the scan lock before loading the policy, and hold it through this
 * call.
 */
export function reviewPolicy(store: Store, loaded: LoadedPolicy, run = 0): { audited: boolean; raised: boolean } {
  const [known, intended] = [readMeta(store, "policy_items"), readMeta(store, "policy_intent")];
  const items = JSON.stringify(loaded.items);
  if (known === items && !intended) return { audited: auditPolicy(store, loaded), raised: false };

  const intent: ExpectedChange | undefined = intended ? JSON.parse(intended) : undefined;
  const changes = known ? changedItems(JSON.parse(known), loaded.items) : [];
  const isIntended = (change: PolicyItemChange): boolean =>
    intent?.items.some(
      (item) => item.name === change.name && item.part === change.part && item.file === change.file,
    ) === true && isSameValue(findItemValue(intent.items, change), change.after);
  const unapproved = changes.filter((change) => !isIntended(change));
  const raised = unapproved.length > 0;
  return store.write(() => {
    const audited = auditPolicy(store, loaded, changes.length > 0 && !raised ? intent?.actor : undefined);
    if (raised) raiseFinding(store, toPolicyFinding(store, unapproved, loaded), { run });
    writeMeta(store, "policy_items", items);
    writeMeta(store, "policy_intent", "");
    return { audited, raised };
  });
}

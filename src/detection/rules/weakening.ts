import { severityRank } from "../../base/mod.ts";
import type { Rule } from "../../contracts/mod.ts";
import { ruleWindowMs } from "../engine/mod.ts";
import { builtInRuleFiles } from "./built-in.ts";
import type { LoadedPolicy } from "./load-policy.ts";
import { findItemValue, isSameValue, type PolicyItemChange, type PolicyItemValue } from "./policy-items.ts";

function isLaxer(before: Rule, after: Rule): boolean {
  return (
    severityRank(after.severity) < severityRank(before.severity) ||
    (after.count ?? 1) > (before.count ?? 1) ||
    ruleWindowMs(after) < ruleWindowMs(before)
  );
}

function coversMore(before: PolicyItemValue, after: PolicyItemValue): boolean {
  const withoutReasonAndExpiry = ({ reason: _reason, until: _until, ...scope }: PolicyItemValue): PolicyItemValue =>
    scope;
  const expiryTime = ({ until }: PolicyItemValue): number => Date.parse(String(until));
  return (
    expiryTime(after) > expiryTime(before) ||
    !isSameValue(withoutReasonAndExpiry(before), withoutReasonAndExpiry(after))
  );
}

/** Whether a change may cause less to be reported. If we cannot tell, as for a rewritten rule, we assume so. */
export function weakensPolicy(change: PolicyItemChange, { written, items }: LoadedPolicy): boolean {
  const { file, part, name, before, after } = change;
  const configured = file === "config.toml" ? null : findItemValue(items, { file: "config.toml", part, name });
  switch (part) {
    case "rules":
      return before !== null || builtInRuleFiles().some(({ rules }) => rules.some(({ id }) => id === name));
    case "switches":
      return (after ?? configured)?.enabled === false;
    case "tunings": {
      const rule = written.find(({ rule }) => rule.id === name)?.rule;
      return rule !== undefined && isLaxer({ ...rule, ...configured, ...before }, { ...rule, ...configured, ...after });
    }
    case "suppressions":
      return after !== null && (before === null || coversMore(before, after));
    case "trusted_hosts":
    case "trusted_paths":
      return before === null;
    case "denied_packages":
    case "denied_hosts":
      return before !== null;
  }
}

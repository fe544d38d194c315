import { severityRank } from "../../base/mod.ts";
import type { Rule } from "../../contracts/mod.ts";
import { windowOf } from "../engine/mod.ts";
import { builtInRuleFiles } from "./built-in.ts";
import { type ItemChange, type ItemValue, isSameValue, itemValue } from "./items.ts";
import type { LoadedPolicy } from "./load-policy.ts";

function isLaxer(before: Rule, after: Rule): boolean {
  return (
    severityRank(after.severity) < severityRank(before.severity) ||
    (after.count ?? 1) > (before.count ?? 1) ||
    windowOf(after) < windowOf(before)
  );
}

function coversMore(before: ItemValue, after: ItemValue): boolean {
  const scopeOf = ({ reason: _reason, until: _until, ...scope }: ItemValue): ItemValue => scope;
  const endOf = ({ until }: ItemValue): number => Date.parse(String(until));
  return endOf(after) > endOf(before) || !isSameValue(scopeOf(before), scopeOf(after));
}

/** Whether less may be reported after a change. Where that cannot be told, as for a rewritten rule, it may. */
export function weakens(change: ItemChange, { written, items }: LoadedPolicy): boolean {
  const { file, part, name, before, after } = change;
  const beneath = file === "config.toml" ? null : itemValue(items, { file: "config.toml", part, name });
  switch (part) {
    case "rules":
      return before !== null || builtInRuleFiles().some(({ rules }) => rules.some(({ id }) => id === name));
    case "switches":
      return (after ?? beneath)?.enabled === false;
    case "tunings": {
      const rule = written.find(({ rule }) => rule.id === name)?.rule;
      return rule !== undefined && isLaxer({ ...rule, ...beneath, ...before }, { ...rule, ...beneath, ...after });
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

/** Switching and tuning one rule. */

import { ruleId } from "../../../base/mod.ts";
import {
  checkedTuning,
  itemValue,
  type ListedRule,
  type LoadedPolicy,
  listRules,
} from "../../../detection/rules/mod.ts";
import type { Executor } from "../executor.ts";
import { refuse } from "../refusal.ts";
import { approvedItem, type Edits, policyExecutor } from "./edits.ts";

const KEPT = "Findings that a scan opens or regrades meanwhile stay after a rollback";

function ruleNamed(loaded: LoadedPolicy, typed: string): ListedRule {
  const started = listRules(loaded).filter(({ id }) => id.startsWith(ruleId(typed)));
  const rule = started.length === 1 ? started[0] : started.find(({ id }) => id === ruleId(typed));
  if (rule) return rule;
  if (started.length === 0) throw refuse(`Cannot find rule "${typed}": no ID starts that way`);
  throw refuse(`Cannot tell which rule "${typed}" means: ${started.map(({ id }) => id).join(", ")}`);
}

function switcher(kind: string, enabled: boolean): Executor<Edits> {
  const [to, from] = enabled ? ["on", "off"] : ["off", "on"];
  return policyExecutor({
    kind,
    class: "scanner_change",
    summary: `Switch a rule ${to}. The target is its ID`,
    parameters: {},
    draft({ target }, { loaded }) {
      const { id, title, enabled: present } = ruleNamed(loaded, target);
      if (present === enabled) throw refuse(`Cannot switch ${id} ${to}: it is ${to} already`);
      return {
        target: id,
        summary: `Switch ${to} the rule ${id}`,
        steps: [`${enabled ? "Report" : "Stop reporting"} "${title}" in every session`],
        rollback: [`Switch ${id} ${from} again`],
        warnings: enabled ? [KEPT] : [],
        entities: [],
        items: [approvedItem("switches", id, { enabled })],
      };
    },
  });
}

export const disableRule = switcher("disable_rule", false);
export const enableRule = switcher("enable_rule", true);

export const tuneRule = policyExecutor({
  kind: "tune_rule",
  class: "scanner_change",
  summary: "Change a rule's severity or thresholds. The target is its ID",
  parameters: {
    severity: "Its new severity",
    count: "How many effects make a burst",
    within: "The time that a burst or chain may span, such as 10m",
  },
  draft({ target, parameters }, { loaded }) {
    const rule = ruleNamed(loaded, target);
    const { id } = rule;
    const asked = checkedTuning(rule, parameters);
    const fields = (["severity", "count", "within"] as const).filter(
      (field) => (asked[field] ?? rule[field]) !== rule[field],
    );
    if (fields.length === 0)
      throw refuse(`Cannot tune ${id}: give a severity, count or within that it does not have yet`);
    const item = approvedItem("tunings", id, {});
    return {
      target: id,
      summary: `Tune the rule ${id}: ${fields.map((field) => `${field} ${asked[field]}`).join(", ")}`,
      steps: fields.map((field) => `Change its ${field} from ${rule[field] ?? "none"} to ${asked[field]}`),
      rollback: fields.map((field) => `Change its ${field} back to ${rule[field] ?? "none"}`),
      warnings: [KEPT],
      entities: [],
      items: [{ ...item, value: { ...itemValue(loaded.items, item), ...asked, action: undefined, since: undefined } }],
    };
  },
});

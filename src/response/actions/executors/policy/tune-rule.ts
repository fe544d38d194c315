import { findItemValue, listRules, parseTuning } from "../../../../detection/rules/mod.ts";
import { invalidRequest } from "../../errors.ts";
import { findRule } from "./find-rule.ts";
import { approvedItem, FINDINGS_STAY, policyExecutor } from "./policy-executor.ts";

export const tuneRule = policyExecutor({
  kind: "tune_rule",
  class: "scanner_change",
  summary: "Change a rule's severity or thresholds. The target is the rule's ID",
  parameters: {
    severity: "The rule's new severity",
    count: "How many matching effects it takes to trigger the rule",
    within: "The time window in which the rule's effects must occur, such as 10m",
  },
  draft({ target, parameters }, { loaded }) {
    const rule = findRule(listRules(loaded), target);
    const { id } = rule;
    const asked = parseTuning(rule, parameters);
    const fields = (["severity", "count", "within"] as const).filter(
      (field) => (asked[field] ?? rule[field]) !== rule[field],
    );
    if (fields.length === 0)
      throw invalidRequest(`Cannot tune ${id}: give a severity, count or within that it does not have yet`);
    const item = approvedItem("tunings", id, {});
    return {
      target: id,
      summary: `Tune the rule ${id}: ${fields.map((field) => `${field} ${asked[field]}`).join(", ")}`,
      steps: fields.map((field) => `Change its ${field} from ${rule[field] ?? "none"} to ${asked[field]}`),
      rollback: fields.map((field) => `Change its ${field} back to ${rule[field] ?? "none"}`),
      warnings: [FINDINGS_STAY],
      entities: [],
      items: [
        { ...item, value: { ...findItemValue(loaded.items, item), ...asked, action: undefined, since: undefined } },
      ],
    };
  },
});

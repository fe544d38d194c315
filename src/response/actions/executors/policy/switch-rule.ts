/** Switching one rule off or on. */
import { listRules } from "../../../../detection/rules/mod.ts";
import { invalidRequest } from "../../errors.ts";
import type { Executor } from "../../executor.ts";
import { findRule } from "./find-rule.ts";
import { approvedItem, FINDINGS_STAY, type PolicyEdits, policyExecutor } from "./policy-executor.ts";

function switchRuleExecutor(kind: string, enabled: boolean): Executor<PolicyEdits> {
  const [to, from] = enabled ? ["on", "off"] : ["off", "on"];
  return policyExecutor({
    kind,
    class: "scanner_change",
    summary: `Switch a rule ${to}. The target is the rule's ID`,
    parameters: {},
    draft({ target }, { loaded }) {
      const { id, title, enabled: isEnabled } = findRule(listRules(loaded), target);
      if (isEnabled === enabled) throw invalidRequest(`Cannot switch ${id} ${to}: it is ${to} already`);
      return {
        target: id,
        summary: `Switch ${to} the rule ${id}`,
        steps: [`${enabled ? "Report" : "Stop reporting"} "${title}" in every session`],
        rollback: [`Switch ${id} ${from} again`],
        warnings: enabled ? [FINDINGS_STAY] : [],
        entities: [],
        items: [approvedItem("switches", id, { enabled })],
      };
    },
  });
}

export const disableRule = switchRuleExecutor("disable_rule", false);
export const enableRule = switchRuleExecutor("enable_rule", true);

import type { Store } from "../../../../../db/mod.ts";
import {
  normaliseRuleId,
  parseDuration,
  parseTimeOrAge,
  SecopsError,
  UsageError,
  visible,
} from "../../../../base/mod.ts";
import type { Remediation, Rule, Suppression } from "../../../../contracts/mod.ts";
import { planSuppressions, type SuppressionPlan } from "../../../../detection/engine/mod.ts";
import {
  createSuppressions,
  findItemValue,
  findSuppressions,
  suppressionItem,
} from "../../../../detection/rules/mod.ts";
import { isRaised, readEvidenceEvents, resolveFindingId } from "../../../../findings/mod.ts";
import { invalidRequest } from "../../errors.ts";
import { FINDING_ENTITY_PREFIX } from "../../ontology.ts";
import { type PolicyEdits, policyExecutor } from "./policy-executor.ts";

export const DEFAULT_SUPPRESSION_PERIOD = "90d";
const DEFAULT_REASON = "Triaged as harmless";
const MAX_EXPIRY = Date.UTC(9999, 11, 31);

interface CoverOptions {
  rules: readonly Rule[];
  /** Comma-separated rule IDs. By default, every rule that the finding matched. */
  only?: string;
  /** The advice that ends the error when nothing can be suppressed. */
  advice: string;
}

/**
 * Works out what suppressing a finding would cover, and describes each match that it would not. Throws if it covers
 * nothing.
 */
export function coverFinding(
  store: Store,
  finding: string,
  options: CoverOptions,
): SuppressionPlan & { gaps: string[] } {
  const { rules, only, advice } = options;
  if (isRaised(store, finding)) {
    throw new SecopsError(`Cannot suppress ${finding}: it reports a lasting condition, not a rule's match.\n${advice}`);
  }
  const events = readEvidenceEvents(store, finding);
  const matched = [...new Set(events.flatMap(({ matches }) => matches.map(({ rule }) => rule)))];
  const chosen = only?.split(",").map(normaliseRuleId) ?? matched;
  const unmatched = chosen.find((rule) => !matched.includes(rule));
  if (unmatched !== undefined)
    throw new UsageError(`${finding} has no match of "${unmatched}", only of ${matched.join(", ")}.`);

  const cover = planSuppressions(events, rules, new Set(chosen));
  const gaps = cover.uncovered.map(({ rule, target, reason }) => `${rule} on ${visible(target)}: ${reason}`);
  if (cover.scopes.length > 0) return { ...cover, gaps };
  const lines = gaps.map((gap) => `  ${gap}`);
  throw new SecopsError([`Cannot suppress ${finding} without hiding other acts too:`, ...lines, advice].join("\n"));
}

/** The suppressions that a `suppress` or `unsuppress` action adds or removes. */
export function suppressionsIn({ plan }: Remediation): Suppression[] {
  return (plan.detail as PolicyEdits).edits.map(({ before, after }) => (after ?? before) as unknown as Suppression);
}

function parseExpiry({ until, for: period }: Record<string, string>): number {
  if (until && period) throw invalidRequest("Cannot suppress: until and for exclude each other");
  const [typed, now] = [until ?? period ?? DEFAULT_SUPPRESSION_PERIOD, Date.now()];
  const span = parseDuration(typed);
  const time = span === undefined ? parseTimeOrAge(typed, now) : now + span;
  if (time !== undefined && time > now && time <= MAX_EXPIRY) return time;
  throw invalidRequest(
    `Cannot suppress until "${typed}": it takes a date in the future (YYYY-MM-DD) or a span (12h, 30d)`,
  );
}

function describeSuppression({ id, rule, effect, target, sources, call }: Suppression): string {
  const data = sources.length > 0 ? ` with ${sources.join(", ")}` : "";
  return `${id}: ${rule} on ${effect} ${target}${data}${call ? `, only in ${call}` : ""}`;
}

export const suppress = policyExecutor({
  kind: "suppress",
  class: "scanner_change",
  summary:
    "Stop reporting the exact activity behind a finding, until the suppression expires. The target is the finding",
  parameters: {
    reason: `Why this activity is expected (default: ${DEFAULT_REASON})`,
    for: `How long the suppression lasts, counted from when it is proposed (default: ${DEFAULT_SUPPRESSION_PERIOD})`,
    until: "When the suppression expires, in UTC",
    rule: "Suppress only the matches of these rules, separated by commas",
  },
  draft({ target, parameters }, { store, loaded }) {
    const finding = resolveFindingId(store, target);
    const advice = "Set its disposition to expected instead";
    const { scopes, gaps } = coverFinding(store, finding, {
      rules: loaded.policy.rules,
      only: parameters.rule,
      advice,
    });
    const reason = parameters.reason ?? DEFAULT_REASON;
    const added = createSuppressions({ scopes, reason, until: parseExpiry(parameters), finding });
    const isRenewed = (entry: Suppression): boolean => findItemValue(loaded.items, suppressionItem(entry)) !== null;
    return {
      target: finding,
      summary: `Suppress what ${finding} matched, until ${added[0]?.until}`,
      steps: [
        ...added.map((entry) => `${isRenewed(entry) ? "Renew" : "Add"} ${describeSuppression(entry)}`),
        ...gaps.map((gap) => `Go on reporting ${gap}`),
      ],
      rollback: added.map((entry) =>
        isRenewed(entry) ? `Give ${entry.id} back its earlier reason and expiry` : `Remove ${entry.id}`,
      ),
      warnings: [],
      entities: [FINDING_ENTITY_PREFIX + finding],
      items: added.map(suppressionItem),
    };
  },
});

export const unsuppress = policyExecutor({
  kind: "unsuppress",
  class: "scanner_change",
  summary: "Remove suppressions. The target is a comma-separated list of their IDs, or the finding that they came from",
  parameters: {},
  draft({ target }, { loaded }) {
    const words = target.split(",").map((word) => word.replace(/^finding:svc:/i, ""));
    const removed = [...new Set(words.flatMap((word) => findSuppressions(loaded.policy.suppressions, word)))];
    const ids = removed.map(({ id }) => id);
    // The file may have been written by hand, so `finding` need not be a valid ID.
    const findings = removed.flatMap(({ finding }) => finding?.match(/^OCF-[\dA-F]{16}$/) ?? []);
    return {
      target: ids.join(),
      summary: `Report again what ${ids.join(", ")} silenced`,
      steps: removed.map((entry) => `Remove ${describeSuppression(entry)}`),
      rollback: ids.map((id) => `Put ${id} back as it was`),
      warnings: ["Findings that a scan opens meanwhile stay after a rollback"],
      entities: [...new Set(findings)].map((finding) => FINDING_ENTITY_PREFIX + finding),
      items: removed.map((entry) => ({ ...suppressionItem(entry), value: null })),
    };
  },
});

import { expect, test } from "bun:test";
import { MAX_OVERVIEW_RULES } from "../../../src/contracts/mod.ts";
import { buildOverview, buildTimeAxis } from "../../../src/interfaces/http/finding-overview.ts";

function overviewOfRules(count: number): object {
  const rulesAndTechniques = Array.from({ length: count }, (_, n) => `rule-${n}`).join(" ");
  return buildOverview([{ severity: "HIGH", bucket: 0, rulesAndTechniques, total: 1 }], buildTimeAxis(0, 0), {});
}

test("an overview says when there are more rules than it lists", () => {
  expect(overviewOfRules(MAX_OVERVIEW_RULES)).not.toHaveProperty("rules_truncated");
  expect(overviewOfRules(MAX_OVERVIEW_RULES + 1)).toHaveProperty("rules_truncated", true);
});

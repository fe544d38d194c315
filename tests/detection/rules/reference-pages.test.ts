import { expect, test } from "bun:test";
import { RULES_PAGE, rulesPage } from "../../../scripts/rules-page.ts";
import { builtInRuleFiles } from "../../../src/detection/rules/mod.ts";

test("docs/rules.md lists the catalogue as it is", async () => {
  const isCurrent = (await Bun.file(RULES_PAGE).text()) === rulesPage(builtInRuleFiles());
  expect(isCurrent, "docs/rules.md is stale: run `scripts/bun run docs`").toBe(true);
});

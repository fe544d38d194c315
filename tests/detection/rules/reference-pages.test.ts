import { expect, test } from "bun:test";
import { EFFECTS_PAGE, effectsPage, RULES_PAGE, rulesPage } from "../../../scripts/rules-page.ts";
import { EFFECT_VOCABULARY } from "../../../src/contracts/mod.ts";
import { builtInRuleFiles } from "../../../src/detection/rules/mod.ts";

test("docs/rules.md lists the catalogue as it is", async () => {
  const isCurrent = (await Bun.file(RULES_PAGE).text()) === rulesPage(builtInRuleFiles());
  expect(isCurrent, "docs/rules.md is stale: run `scripts/bun run docs`").toBe(true);
});

test("docs/effects.md lists the vocabulary as it is", async () => {
  const isCurrent = (await Bun.file(EFFECTS_PAGE).text()) === effectsPage(EFFECT_VOCABULARY);
  expect(isCurrent, "docs/effects.md is stale: run `scripts/bun run docs`").toBe(true);
});

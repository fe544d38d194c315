/** Writes docs/rules.md from the catalogue. */
import { join } from "node:path";
import type { Rule } from "../src/contracts/mod.ts";
import { builtInRuleFiles, type RuleFile } from "../src/detection/rules/mod.ts";

export const RULES_PAGE = join(import.meta.dir, "../docs/rules.md");

function cell(text: string): string {
  return text.trim().replace(/\s+/g, " ").replace(/[|<*]/g, "\\$&");
}

function technique(id: string): string {
  return `[${id}](https://attack.mitre.org/techniques/${id.replace(".", "/")}/)`;
}

function row({ id, title, severity, mitre, also_covers = [], why }: Rule): string {
  return `| \`${id}\` | ${cell(title)} | \`${severity}\` | ${[...mitre, ...also_covers].map(technique).join(", ")} | ${cell(why)} |`;
}

export function rulesPage(files: readonly RuleFile[]): string {
  const total = files.reduce((sum, { rules }) => sum + rules.length, 0);
  return [
    "# Rules",
    "",
    "<!-- Generated from src/detection/rules/catalogue/ by `scripts/bun run docs`. -->",
    "",
    `The ${total} built-in rules, by tactic. \`secops rules show ID\` gives a rule's conditions, advice and examples.`,
    "[Tuning](tuning.md) covers adjusting them and writing your own, and [Coverage](coverage.md) the techniques that no rule sees.",
    ...files.flatMap(({ name, rules }) => [
      "",
      `## ${name}`,
      "",
      "| rule | title | severity | ATT&CK | why it matters |",
      "|---|---|---|---|---|",
      ...rules.map(row),
    ]),
    "",
  ].join("\n");
}

if (import.meta.main) await Bun.write(RULES_PAGE, rulesPage(builtInRuleFiles()));

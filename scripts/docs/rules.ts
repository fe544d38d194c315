/** The rule reference, from the catalogue. */
import type { Rule } from "../../src/contracts/mod.ts";
import { builtInRuleFiles } from "../../src/detection/rules/mod.ts";
import { code, escapeText, paragraphs, table } from "./markdown.ts";

function ruleRow({ id, title, severity, mitre, also_covers = [] }: Rule): string[] {
  return [code(id), escapeText(title), code(severity), [...mitre, ...also_covers].join(", ")];
}

export function catalogue(): string {
  const files = builtInRuleFiles();
  const total = files.reduce((sum, { rules }) => sum + rules.length, 0);
  return paragraphs([
    `There are ${total} built-in rules.`,
    ...files.flatMap(({ name, rules }) => [
      `### ${name}`,
      table(["rule", "title", "severity", "ATT&CK"], rules.map(ruleRow)),
    ]),
  ]);
}

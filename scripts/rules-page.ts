/** Writes docs/rules.md from the catalogue, and docs/effects.md from the vocabulary of effects. */
import { join } from "node:path";
import { EFFECT_VOCABULARY, type Rule, type VocabularyGroup } from "../src/contracts/mod.ts";
import { builtInRuleFiles, type RuleFile } from "../src/detection/rules/mod.ts";

export const RULES_PAGE = join(import.meta.dir, "../docs/rules.md");
export const EFFECTS_PAGE = join(import.meta.dir, "../docs/effects.md");

function escapeCell(text: string): string {
  return text.trim().replace(/\s+/g, " ").replace(/[|<*]/g, "\\$&");
}

function techniqueLink(id: string): string {
  return `[${id}](https://attack.mitre.org/techniques/${id.replace(".", "/")}/)`;
}

function ruleRow({ id, title, severity, mitre, also_covers = [], why }: Rule): string {
  return `| \`${id}\` | ${escapeCell(title)} | \`${severity}\` | ${[...mitre, ...also_covers].map(techniqueLink).join(", ")} | ${escapeCell(why)} |`;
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
      ...rules.map(ruleRow),
    ]),
    "",
  ].join("\n");
}

function vocabularySection({ title, fields, intro, words }: VocabularyGroup): string[] {
  const rows = Object.entries(words).map(([word, meaning]) => `| \`${word}\` | ${meaning} |`);
  return ["", `## ${title}`, "", intro, "", `| ${fields[0]} | meaning |`, "|---|---|", ...rows];
}

export function effectsPage(vocabulary: readonly VocabularyGroup[]): string {
  return [
    "# Effects",
    "",
    "<!-- Generated from src/contracts/effect-vocabulary.ts by `scripts/bun run docs`. -->",
    "",
    "The analyser describes what a tool call does as a list of effects. An effect has a kind and a target. It may also have",
    "classes, which say what sort of target that is, and an action, which is a more specific verb than the kind. It **carries**",
    "the origins of the data that flows into it, each with classes of its own. `secops explain --verbose COMMAND` shows all of these.",
    "",
    "A condition in [your own rule](tuning.md#your-own-rules) tests the words on this page:",
    "",
    "| test | holds when |",
    "|---|---|",
    "| `effect` | The effect is of this kind |",
    "| `class` | Its target has this class. `a+b+!c` means `a` and `b` but not `c` |",
    "| `carries` | Some data that it carries has this class. It takes the same words and the same `+` and `!` |",
    "| `action` | Its action fits this glob, in any letter case. `*` is any text, and `?` one character |",
    "",
    "A list within a test means any of them. A rule with a class or action that is not on this page still loads, with a warning,",
    "but no effect has that word. Give every rule a `fires` example too: correctly spelt words may never occur together.",
    ...vocabulary.flatMap(vocabularySection),
    "",
  ].join("\n");
}

if (import.meta.main) {
  await Bun.write(RULES_PAGE, rulesPage(builtInRuleFiles()));
  await Bun.write(EFFECTS_PAGE, effectsPage(EFFECT_VOCABULARY));
}

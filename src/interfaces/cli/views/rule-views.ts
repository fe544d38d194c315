/** What `rules list`, `rules show` and `rules test` print. */
import type { RuleTestReport } from "../../../app/rules.ts";
import { counted, visible } from "../../../base/mod.ts";
import type { Condition, Example, Rule } from "../../../contracts/mod.ts";
import type { ExampleFailure, ListedRule } from "../../../detection/rules/mod.ts";
import type { Result } from "../result.ts";
import { EXIT } from "../run.ts";
import { clip, pad, paint, remainingWidth, type Screen, severityBadge, wrapIndented } from "../terminal/mod.ts";
import { effectLines } from "./effect-lines.ts";
import { fields, section, type ViewOptions } from "./parts.ts";

const EXAMPLES_SHOWN = 3;

/** Rules one to a line, under their tactic or their file. */
export function ruleTable(rules: readonly ListedRule[], screen: Screen): string[] {
  const width = Math.max(...rules.map(({ id }) => id.length));
  const row = ({ id, title, severity, enabled, override }: ListedRule): string => {
    const lead = `  ${enabled ? severityBadge(screen, severity) : pad(paint(screen, "dim", "off"), 8)}  ${id.padEnd(width)}  `;
    const note = enabled && override ? " (adjusted)" : "";
    return lead + clip(visible(title), remainingWidth(screen, lead + note)) + paint(screen, "dim", note);
  };
  const groups = [...Map.groupBy(rules, ({ source }) => source)].toSorted(
    ([, a], [, b]) => Number(b[0]?.built_in) - Number(a[0]?.built_in),
  );
  const off = rules.filter(({ enabled }) => !enabled).length;
  const own = rules.filter(({ built_in }) => !built_in).length;
  const totals = [counted(rules.length, "rule"), own > 0 && `${own} of your own`, off > 0 && `${off} switched off`];
  return [
    ...groups.flatMap(([source, group]) => [paint(screen, "bold", visible(source)), ...group.map(row), ""]),
    `${totals.filter(Boolean).join(", ")}.`,
  ];
}

export function ruleNote(rule: ListedRule, { screen, verbose }: ViewOptions): string[] {
  const prose = (text: string): string[] => wrapIndented(screen, "  ", visible(text.trim()));
  const examples = (all: Example[]): string[] => {
    const shown = verbose ? all : all.slice(0, EXAMPLES_SHOWN);
    const rest = all.length - shown.length;
    const more = rest > 0 ? [paint(screen, "dim", `  and ${rest} more with --verbose`)] : [];
    return [...shown.flatMap((example) => exampleLines(screen, example)), ...more];
  };
  const adjusted = Object.entries(rule.override ?? {}).map(([name, value]) => `${name} = ${JSON.stringify(value)}`);
  return [
    ...wrapIndented(screen, `${severityBadge(screen, rule.severity)}  `, visible(rule.title), "bold"),
    "",
    ...fields(screen, {
      Rule: rule.enabled ? rule.id : `${rule.id} (switched off)`,
      [rule.built_in ? "Tactic" : "File"]: rule.source,
      Adjusted: adjusted.join(", "),
      Attack: rule.attack_types.join(", ").replaceAll("_", " "),
      MITRE: rule.mitre.join(", "),
    }),
    ...section(screen, "What it matches", logicLines(screen, rule)),
    ...section(screen, "Why it matters", prose(rule.why)),
    ...section(screen, "What to do", prose(rule.advice)),
    ...section(screen, "When it is harmless", prose(rule.harmless)),
    ...section(screen, "It fires on", examples(rule.fires)),
    ...section(screen, "It stays quiet on", examples(rule.quiet)),
  ];
}

export function ruleTestResult(report: RuleTestReport, screen: Screen): Result {
  const { rules, examples, failures, untested, warnings } = report;
  const hasFailed = failures.length > 0;
  const outcome = hasFailed ? `${failures.length} failed` : "none failed";
  const summary = `Tried ${counted(examples, "example")} of ${counted(rules, "rule")}: ${outcome}.`;
  return {
    value: { ...report, ...(hasFailed && { error: summary }) },
    view: () => [...failureLines(failures, screen), summary],
    warnings: [
      ...warnings,
      ...untested.map((id) => `${id} has no example under \`fires\`, so nothing shows that it can match`),
    ],
    exit: hasFailed ? EXIT.failed : EXIT.done,
  };
}

/** Each example that failed, with the effects that the rule was tested against. */
function failureLines(failures: readonly ExampleFailure[], screen: Screen): string[] {
  return failures.flatMap(({ rule, expected, example, effects }) => [
    `${paint(screen, "error", rule)} should ${expected === "fires" ? "fire" : "stay quiet"} on`,
    ...exampleLines(screen, example),
    effects.length > 0 ? "  whose effects are" : "  which has no effects",
    ...effects.flatMap((effect) => effectLines(screen, effect, "    ")),
    "",
  ]);
}

function logicLines(screen: Screen, { after = [], when, count, distinct, within }: Rule): string[] {
  const line = (word: string, text: string): string[] =>
    wrapIndented(screen, `  ${pad(paint(screen, "dim", word), 8)}`, visible(text));
  const tests = (condition: object): string =>
    Object.entries(condition)
      .map(([name, value]) => `${name}: ${[value].flat().join(" | ")}`)
      .join(", ");
  const choices = (word: string, conditions: Condition | Condition[]): string[] =>
    [conditions]
      .flat()
      .flatMap(({ unless = [], ...rest }, index) => [
        ...line(index === 0 ? word : "or", tests(rest) || "anything"),
        ...[unless].flat().flatMap((exception) => line("", `unless ${tests(exception)}`)),
      ]);
  return [
    ...after.flatMap((link) => choices("after", link)),
    ...choices("when", when),
    ...(count ? line("count", distinct ? `${count}, each with another ${distinct}` : `${count}`) : []),
    ...(within ? line("within", within) : []),
  ];
}

function exampleLines(screen: Screen, example: Example): string[] {
  return [example].flat().flatMap((step, index) => {
    const text = typeof step === "string" ? step : JSON.stringify(step);
    return wrapIndented(screen, index === 0 ? "  " : `    ${paint(screen, "dim", "then")} `, visible(text));
  });
}

import { atLeast, counted, visible } from "../../../base/mod.ts";
import {
  type Finding,
  type FindingChange,
  INVENTORY,
  type MatchedRule,
  POLICY_RUNTIME,
} from "../../../contracts/mod.ts";
import { ALLOWED_ADVICE, BLOCKED_ADVICE } from "../../../findings/mod.ts";
import { clip, paint, type Screen, severityBadge, wrapIndented } from "../terminal/mod.ts";
import {
  fields,
  findingTitle,
  section,
  suggestions,
  type TimelineStep,
  timelineLines,
  type ViewOptions,
} from "./parts.ts";
import { formatDay, formatMinute, formatTimeRange } from "./times.ts";

const PROMPT_WIDTH = 500;
const TASK_TITLE = "What the sub-agent was told by its parent";
const PROMPT_TITLES = new Map([
  ["user", "What was asked"],
  ["agent", TASK_TITLE],
]);

/** One finding as an incident note: what was asked, what happened, why it matters, what to do. */
export function findingNote(finding: Finding, options: ViewOptions): string[] {
  const { screen, verbose } = options;
  const session = options.sessionOf?.(finding);
  const serious = finding.rule_details.filter((rule) => verbose || atLeast(rule.severity, "MEDIUM"));
  const actedOn = serious.length > 0 ? serious : finding.rule_details;
  const explained = verbose ? actedOn : actedOn.filter((rule) => rule.severity === finding.severity);
  return [
    ...wrapIndented(screen, `${severityBadge(screen, finding.severity)}  `, findingTitle(finding), "bold"),
    "",
    ...fields(screen, {
      Finding: finding.id,
      Triage: `${finding.status}, ${finding.disposition}`,
      Guard: finding.blocked ? "blocked it before it ran" : "",
      When: formatTimeRange(finding.first_seen, finding.last_seen),
      Package: finding.package ?? "",
      Advisory: finding.advisories?.join(", ") ?? "",
      Runtime: finding.runtime === INVENTORY ? "" : finding.runtime,
      Session: finding.session_key ? `${finding.session_key} (${finding.session})` : (finding.session ?? ""),
      Project: session?.project ?? "",
      Model: session?.model ?? "",
      Mode: session?.permission_mode ?? "",
      Source: finding.evidence.find((event) => event.rules.length > 0)?.locator ?? "",
      Attack: finding.attack_types.join(", ").replaceAll("_", " "),
      MITRE: finding.mitre.join(", "),
    }),
    ...promptSection(finding, options),
    ...section(
      screen,
      finding.runtime === INVENTORY ? "Where it is" : "What happened",
      evidenceLines(finding, options),
    ),
    ...section(screen, "Why it matters", ruleTextLines(screen, explained, "why")),
    ...section(screen, "What to do", [
      ...(finding.allowed ? wrapIndented(screen, "  ", ALLOWED_ADVICE) : []),
      ...(finding.blocked ? wrapIndented(screen, "  ", BLOCKED_ADVICE) : []),
      ...ruleTextLines(screen, actedOn, "advice"),
    ]),
    ...section(screen, "When it is harmless", ruleTextLines(screen, explained, "harmless")),
    ...section(
      screen,
      "Rules",
      finding.rule_details.flatMap((rule) => ruleLines(screen, rule)),
    ),
    ...section(
      screen,
      "Notes",
      finding.notes.flatMap((note) => noteLines(screen, note)),
    ),
    ...section(
      screen,
      "History",
      finding.history.flatMap((change) => changeLines(screen, change)),
    ),
    ...suggestions(options, nextSteps(finding)),
  ];
}

function promptSection({ asked }: Finding, { screen, verbose }: ViewOptions): string[] {
  if (!asked) return [];
  const quote = (text: string): string[] =>
    wrapIndented(screen, "  ", clip(visible(text.replace(/\s*\n\s*/g, " ")), verbose ? Infinity : PROMPT_WIDTH));
  const title = PROMPT_TITLES.get(asked.author) ?? "What was asked, by the runtime or an outside sender";
  return [
    ...section(screen, "What the user asked before", asked.earlier ? quote(asked.earlier) : []),
    ...section(screen, title, quote(asked.text)),
    ...section(screen, TASK_TITLE, asked.task ? quote(asked.task) : []),
  ];
}

function evidenceLines(finding: Finding, options: ViewOptions): string[] {
  const severities = new Map(finding.rule_details.map((rule) => [rule.id, rule.severity]));
  const steps = finding.evidence.map((event): TimelineStep => {
    const matches = event.rules.map((rule, index) => ({
      severity: severities.get(rule) ?? finding.severity,
      headline: event.headlines[index] ?? rule,
    }));
    return { ...event, matches: finding.package ? [] : matches };
  });
  const namesAgents = steps.some(({ subagent }) => subagent !== undefined);
  const lines = [
    ...timelineLines(steps, options, { day: formatDay(finding.first_seen), namesAgents, title: finding.title }),
  ];
  const omitted = finding.evidence_total - steps.length;
  if (omitted > 0) {
    lines.push(...wrapIndented(options.screen, "  ", `and ${counted(omitted, "more event")}, none more severe`, "dim"));
  }
  return lines;
}

function ruleTextLines(screen: Screen, rules: MatchedRule[], field: "why" | "advice" | "harmless"): string[] {
  const texts = [...new Set(rules.map((rule) => visible(rule[field].trim().replace(/\s+/g, " "))))];
  return texts.flatMap((text) => wrapIndented(screen, texts.length > 1 ? "  - " : "  ", text));
}

function ruleLines(screen: Screen, rule: MatchedRule): string[] {
  const techniques = rule.mitre.length > 0 ? ` (${rule.mitre.join(", ")})` : "";
  return wrapIndented(
    screen,
    `  ${severityBadge(screen, rule.severity)}  `,
    visible(`${rule.id}: ${rule.title}${techniques}`),
  );
}

function noteLines(screen: Screen, { time, author, text }: Finding["notes"][number]): string[] {
  const stamp = formatMinute(time);
  return `${author}: ${text}`.split(/\r?\n/).flatMap((line, index) => {
    const lead = index === 0 ? paint(screen, "dim", stamp) : " ".repeat(stamp.length);
    return wrapIndented(screen, `  ${lead}  `, visible(line));
  });
}

function changeLines(screen: Screen, { time, actor, action, from, to }: FindingChange): string[] {
  let what = `changed the ${action} from ${from} to ${to}`;
  if (action === "created") what = `opened it as ${to}`;
  if (action === "note") what = "added a note";
  return wrapIndented(screen, `  ${paint(screen, "dim", formatMinute(time))}  `, visible(`${actor} ${what}`));
}

function nextSteps({ id, status, disposition, runtime, package: named }: Finding): string[][] {
  const steps = runtime === INVENTORY || runtime === POLICY_RUNTIME ? [] : [["sessions", "show", id]];
  if (named) steps.push(["ontology", "lineage", id]);
  if (disposition === "unreviewed") steps.push(["findings", "set-disposition", id, "true_positive"]);
  if (status !== "closed") steps.push(["findings", "set-status", id, status === "open" ? "triaged" : "closed"]);
  return steps;
}

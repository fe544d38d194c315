import { atLeast, counted, visible } from "../../../base/mod.ts";
import type { Effect } from "../../../contracts/mod.ts";
import type { ExplainedMatch, Explanation } from "../../../detection/rules/mod.ts";
import { paint, type Screen, severityBadge, wrapIndented } from "../terminal/mod.ts";
import { effectLines, programLines } from "./effect-lines.ts";
import { section, type ViewOptions } from "./parts.ts";

const UNDER_BADGE = " ".repeat("  CRITICAL  ".length);

/** Each command with what it does and the rules that it matches, then what a scan would report. */
export function explanationLines(explanation: Explanation, { screen, verbose }: ViewOptions): string[] {
  const { commands } = explanation;
  const steps = commands.flatMap(({ command, effects, matches }, index) => {
    // An effect that says only that a program ran repeats the command, so it is shown briefly unless a rule matched it.
    const isPlain = (effect: Effect): boolean =>
      effect.kind === "execute" &&
      !effect.class &&
      !effect.carries &&
      matches.every((match) => match.effect !== effect);
    const { plain = [], notable = [] } = Object.groupBy(effects, (effect) =>
      !verbose && isPlain(effect) ? "plain" : "notable",
    );
    const lines = [...programLines(screen, plain), ...notable.flatMap((effect) => effectLines(screen, effect))];
    return [
      ...wrapIndented(screen, commands.length > 1 ? `${index + 1}. ` : "", visible(command), "command"),
      ...section(screen, "Effects", lines.length > 0 ? lines : ["  None"]),
      ...section(
        screen,
        "Rules",
        matches.flatMap((match) => matchLines(screen, match)),
      ),
      "",
    ];
  });
  return [...steps, paint(screen, "bold", verdict(explanation))];
}

function matchLines(screen: Screen, match: ExplainedMatch): string[] {
  const { rule, effect, after, suppressed_by: suppression } = match;
  const earlier = after.length > 0 ? `, after command${after.length > 1 ? "s" : ""} ${after.join(", ")}` : "";
  const silencedBy = suppression?.replace("trusted:", "your trust in ");
  return [
    ...wrapIndented(screen, `  ${severityBadge(screen, match.severity)}  `, visible(match.headline)),
    ...wrapIndented(screen, UNDER_BADGE, visible(`${rule}, on ${effect.kind} ${effect.target}${earlier}`), "dim"),
    ...(silencedBy
      ? wrapIndented(screen, UNDER_BADGE, visible(`Silenced by ${silencedBy}`), "warning")
      : wrapIndented(screen, UNDER_BADGE, visible(match.why.trim()))),
  ];
}

function verdict({ severity, matches }: Explanation): string {
  if (matches.length === 0) return "No rule matches.";
  if (!severity)
    return `A scan would report nothing, and count ${counted(matches.length, "match", "matches")} as silenced.`;
  return `A scan would report this as ${severity}${atLeast(severity, "MEDIUM") ? "" : ", and leave it out of its summary"}.`;
}

import { counted, visible } from "../../../base/mod.ts";
import type { Remediation, Suppression, SuppressionScope } from "../../../contracts/mod.ts";
import type { Hits } from "../../../findings/mod.ts";
import { hanging, pad, paint, type Screen } from "../terminal/mod.ts";
import { section, suggestions, type ViewOptions } from "./parts.ts";
import { dayOf, minuteOf } from "./times.ts";

/** Everything that silences matches, with how often it has. */
export interface Silences {
  suppressions: (Suppression & Hits & { expired: boolean; unused: boolean })[];
  trusted: ({ kind: "host" | "path"; entry: string } & Hits)[];
}

function detail(screen: Screen, name: string, text: string | undefined): string[] {
  return text ? hanging(screen, `  ${pad(paint(screen, "dim", name), 8)}`, visible(text)) : [];
}

function scopeLines(screen: Screen, scope: SuppressionScope): string[] {
  const { effect, target, action, program, value, sources, call } = scope;
  const how = [action, program !== target && program].filter(Boolean).join(", ");
  return [
    ...detail(screen, "covers", `${effect} ${target}${how && ` (${how})`}`),
    ...detail(screen, "value", value),
    ...sources.flatMap((source, index) => detail(screen, index === 0 ? "from" : "", source)),
    ...detail(screen, "only in", call),
  ];
}

function heading(screen: Screen, { id, rule }: Suppression): string {
  return `${paint(screen, "bold", visible(id))}  ${visible(rule)}`;
}

/** What `rules suppress` has just covered: each act once, under the rules that it no longer raises. */
export function suppressedLines(
  added: readonly Suppression[],
  finding: string,
  options: ViewOptions & { action?: string },
): string[] {
  const { screen, action } = options;
  const byAct = Map.groupBy(added, (entry) => scopeLines(screen, entry).join("\n"));
  const until = `until ${minuteOf(added[0]?.until ?? "")} UTC`;
  return [
    ...hanging(screen, "", `Added ${counted(added.length, "suppression")}, ${until}. The finding itself stays.`),
    ...[...byAct].flatMap(([act, entries]) => [
      "",
      ...entries.map((entry) => heading(screen, entry)),
      ...act.split("\n"),
    ]),
    ...suggestions(options, [
      ["findings", "set-disposition", finding, "expected"],
      ["rules", "suppressions"],
      ...(action ? [["actions", "show", action]] : []),
    ]),
  ];
}

/** Changes to the policy that wait for an approval. */
export function proposedLines(actions: readonly Remediation[], options: ViewOptions): string[] {
  const { screen } = options;
  const commands = actions.flatMap(({ id }) => ["show", "approve", "execute"].map((verb) => ["actions", verb, id]));
  return [
    ...actions.flatMap(({ id, plan }) => hanging(screen, "", visible(`Proposed ${id}: ${plan.summary}.`))),
    ...hanging(screen, "", "Nothing changes until it is approved and executed."),
    ...suggestions(options, commands),
  ];
}

function hitsText({ hits, last_hit }: Hits): string {
  return last_hit ? `${counted(hits, "hit")}, the last on ${dayOf(last_hit)}` : "unused";
}

export function silenceLines({ suppressions, trusted }: Silences, screen: Screen): string[] {
  const cards = suppressions.flatMap((entry) => [
    "",
    `${heading(screen, entry)}  ${paint(screen, "dim", hitsText(entry))}`,
    ...scopeLines(screen, entry),
    ...detail(screen, "reason", entry.reason),
    ...detail(screen, "finding", entry.finding),
    ...detail(screen, "until", `${minuteOf(entry.until)} UTC${entry.expired ? " (expired)" : ""}`),
  ]);
  const width = Math.max(...trusted.map(({ entry }) => Bun.stringWidth(visible(entry))));
  const rows = trusted.map(
    (row) => `  ${row.kind}  ${pad(visible(row.entry), width)}  ${paint(screen, "dim", hitsText(row))}`,
  );
  return [...(cards.length > 0 ? cards.slice(1) : ["There are no suppressions."]), ...section(screen, "Trusted", rows)];
}

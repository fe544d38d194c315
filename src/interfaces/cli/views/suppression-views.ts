/** What `rules suppress`, `rules suppressions` and `rules unsuppress` print. */
import type { Suppressed, SuppressionChange, SuppressionList } from "../../../app/suppressions.ts";
import { counted, visible } from "../../../base/mod.ts";
import type { Remediation, Suppression, SuppressionScope } from "../../../contracts/mod.ts";
import type { SuppressionHits } from "../../../findings/mod.ts";
import type { Result } from "../result.ts";
import { pad, paint, type Screen, wrapIndented } from "../terminal/mod.ts";
import { section, suggestions, type ViewOptions } from "./parts.ts";
import { formatDay, formatMinute } from "./times.ts";

export function suppressResult(
  { finding, suppressions, uncovered, gaps, action }: Suppressed,
  options: ViewOptions,
): Result {
  const { id, state } = action;
  return {
    value: { finding, suppressions, uncovered, action: id, state },
    view: () =>
      state === "executed"
        ? addedLines(suppressions, { finding, action: id }, options)
        : proposedLines([action], options),
    warnings: gaps.map((gap) => `Still reported, since covering it would hide other acts too: ${gap}`),
  };
}

export function unsuppressResult({ suppressions, action }: SuppressionChange, options: ViewOptions): Result {
  function view(): string[] {
    if (action.state !== "executed") return proposedLines([action], options);
    const lines = suppressions.map(({ id, rule }) => visible(`${id}  ${rule}  removed`));
    return [...lines, "", `The next scan reports what was silenced. This is action ${action.id}.`];
  }
  return { value: { suppressions, action: action.id, state: action.state }, view };
}

function detail(screen: Screen, name: string, text: string | undefined): string[] {
  return text ? wrapIndented(screen, `  ${pad(paint(screen, "dim", name), 8)}`, visible(text)) : [];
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

/** The suppressions that were just added. Those with the same scope are grouped, so that the scope is shown once. */
function addedLines(
  added: readonly Suppression[],
  { finding, action }: { finding: string; action: string },
  options: ViewOptions,
): string[] {
  const { screen } = options;
  const byScope = Map.groupBy(added, (entry) => scopeLines(screen, entry).join("\n"));
  const until = `until ${formatMinute(added[0]?.until ?? "")} UTC`;
  return [
    ...wrapIndented(screen, "", `Added ${counted(added.length, "suppression")}, ${until}. The finding itself stays.`),
    ...[...byScope].flatMap(([scope, entries]) => [
      "",
      ...entries.map((entry) => heading(screen, entry)),
      ...scope.split("\n"),
    ]),
    ...suggestions(options, [
      ["findings", "set-disposition", finding, "expected"],
      ["rules", "suppressions"],
      ["actions", "show", action],
    ]),
  ];
}

/** Changes to the policy that wait for an approval. */
export function proposedLines(actions: readonly Remediation[], options: ViewOptions): string[] {
  const { screen } = options;
  const commands = actions.flatMap(({ id }) => ["show", "approve", "execute"].map((verb) => ["actions", verb, id]));
  return [
    ...actions.flatMap(({ id, plan }) => wrapIndented(screen, "", visible(`Proposed ${id}: ${plan.summary}.`))),
    ...wrapIndented(screen, "", "Nothing changes until it is approved and executed."),
    ...suggestions(options, commands),
  ];
}

function hitsText({ hits, last_hit }: SuppressionHits): string {
  return last_hit ? `${counted(hits, "hit")}, the last on ${formatDay(last_hit)}` : "unused";
}

export function suppressionListLines({ suppressions, trusted }: SuppressionList, screen: Screen): string[] {
  const cards = suppressions.flatMap((entry) => [
    "",
    `${heading(screen, entry)}  ${paint(screen, "dim", hitsText(entry))}`,
    ...scopeLines(screen, entry),
    ...detail(screen, "reason", entry.reason),
    ...detail(screen, "finding", entry.finding),
    ...detail(screen, "until", `${formatMinute(entry.until)} UTC${entry.expired ? " (expired)" : ""}`),
  ]);
  const width = Math.max(...trusted.map(({ entry }) => Bun.stringWidth(visible(entry))));
  const rows = trusted.map(
    (row) => `  ${row.kind}  ${pad(visible(row.entry), width)}  ${paint(screen, "dim", hitsText(row))}`,
  );
  return [...(cards.length > 0 ? cards.slice(1) : ["There are no suppressions."]), ...section(screen, "Trusted", rows)];
}

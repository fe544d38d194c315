import { visible } from "../../../base/mod.ts";
import type { Change, Conflict, EntityView, SearchPage } from "../../../contracts/mod.ts";
import { describeRelationship, valueText } from "../../../ontology/mod.ts";
import { pad, paint, type Screen, wrapIndented } from "../terminal/mod.ts";
import { columnWidth, dim, entityLine, humanise } from "./entity-parts.ts";
import { section, suggestions, type ViewOptions } from "./parts.ts";
import { formatMinute, formatTimeRange } from "./times.ts";

const SHOWN = { related: 6, evidence: 10, history: 5 };

export function searchLines({ items }: SearchPage, screen: Screen): string[] {
  const width = columnWidth(
    items.map(({ id }) => id),
    64,
  );
  return items.map((entity) => entityLine(screen, "", entity, width));
}

/** One entity in full: its properties, its relationships, and the evidence and sources behind it. */
export function entityNote(page: EntityView, view: ViewOptions): string[] {
  const { screen, verbose } = view;
  const { entity } = page;
  function capped<T>(items: T[], max: number, show: (item: T) => string[]): string[] {
    const shown = verbose ? items : items.slice(0, max);
    const more = items.length - shown.length;
    return [...shown.flatMap(show), ...(more > 0 ? [dim(screen, `  … and ${more} more`)] : [])];
  }

  const byPhrase = Map.groupBy(page.related, ({ relationship }) => describeRelationship(relationship, entity.id));
  const phraseWidth = columnWidth([...byPhrase.keys()]);
  const related = [...byPhrase].flatMap(([phrase, group]) =>
    capped(group, SHOWN.related, (link) => [entityLine(screen, `  ${pad(phrase, phraseWidth)}  `, link.entity)]),
  );
  const evidence = capped(page.evidence, SHOWN.evidence, ({ summary, locator, content_hash }) => [
    ...wrapIndented(screen, "  ", visible(summary)),
    dim(screen, `    ${visible(locator)}`),
    ...(verbose && content_hash ? [dim(screen, `    ${visible(content_hash)}`)] : []),
  ]);
  const sourceWidth = columnWidth(page.provenance.map(({ source }) => source));
  const sources = page.provenance.map(({ source, observed_at, confidence, entity_id }) => {
    const merged = entity_id === entity.id ? "" : `, as ${visible(entity_id)}`;
    return `  ${pad(visible(source), sourceWidth)}  observed ${formatMinute(observed_at)}, confidence ${confidence}${merged}`;
  });

  return [
    ...wrapIndented(screen, "", visible(entity.name), "bold"),
    visible(entity.id),
    "",
    ...factLines(page, screen),
    ...section(screen, "Related", related),
    ...section(screen, "Evidence", evidence),
    ...section(screen, "Sources", sources),
    ...section(
      screen,
      "Contradictions",
      conflictLines(page.contradictions, screen).map((line) => `  ${line}`),
    ),
    ...section(
      screen,
      "Missing context",
      page.missing_context.flatMap((text) => wrapIndented(screen, "  ", visible(text))),
    ),
    ...section(
      screen,
      "History",
      capped(page.history, SHOWN.history, (change) => [changeLine(change, screen)]),
    ),
    ...(isTruncated(page) ? ["", dim(screen, "Some of these lists were cut off at their size limit.")] : []),
    ...suggestions(
      view,
      ["lineage", "risk", "timeline"].map((tool) => ["ontology", tool, entity.id]),
    ),
  ];
}

function isTruncated(page: EntityView): boolean {
  const { entity, truncated, provenance_truncated, contradictions_truncated, missing_context_truncated } = page;
  const flags = [
    truncated,
    entity.aliases_truncated,
    provenance_truncated,
    contradictions_truncated,
    missing_context_truncated,
  ];
  return flags.some(Boolean);
}

function factLines({ entity }: EntityView, screen: Screen): string[] {
  const { valid_from: from, valid_to: to } = entity;
  const rows = [
    ["type", humanise(entity.type)],
    ["aliases", valueText(entity.aliases)],
    ["seen", `${formatTimeRange(entity.first_seen, entity.last_seen)} (${entity.freshness.state})`],
    ["valid", [from && `from ${formatMinute(from)}`, to && `until ${formatMinute(to)}`].filter(Boolean).join(" ")],
    ...Object.entries(entity.properties).map(([name, value]) => [humanise(name), valueText(value)] as const),
  ] as const;
  const width = columnWidth(rows.map(([name]) => name));
  return rows.flatMap(([name, value]) =>
    value === "" ? [] : wrapIndented(screen, `${pad(paint(screen, "dim", name), width)}  `, value),
  );
}

function changeLine({ time, action, actor, source }: Change, screen: Screen): string {
  return `  ${dim(screen, formatMinute(time))}  ${humanise(action)} by ${visible(actor)} (${visible(source)})`;
}

/** Each conflict, with every source's value. */
export function conflictLines(conflicts: Conflict[], screen: Screen): string[] {
  return conflicts.flatMap(({ entity_id, property, claims, resolved_to, resolved_by }) => {
    const width = columnWidth(claims.map(({ source }) => source));
    const chosen = `  ${dim(screen, `chosen by ${visible(resolved_by ?? "")}`)}`;
    return [
      `${visible(entity_id)}  ${paint(screen, "bold", visible(property))}`,
      ...claims.map(
        ({ source, value }) =>
          `  ${pad(visible(source), width)}  ${valueText(value)}${source === resolved_to ? chosen : ""}`,
      ),
    ];
  });
}

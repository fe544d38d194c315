import { counted, formatBreakdown, type Severity, visible } from "../../../base/mod.ts";
import type { Advisory, AdvisoryDetail, AdvisoryGroup } from "../../../contracts/mod.ts";
import type { CheckedPackage, ImportCounts, ImportResult, MatchResult } from "../../../supply-chain/mod.ts";
import { clip, pad, paint, remainingWidth, type Screen, severityBadge, wrapIndented } from "../terminal/mod.ts";
import { fields, section, suggestions, type ViewOptions } from "./parts.ts";
import { formatDay } from "./times.ts";

const ID_WIDTH = 19;
const SEVERITY_WIDTH = 8;
const PACKAGE_WIDTH = 24;
const MAX_VERSIONS_SHOWN = 12;
const EVENT_WORDS: Record<string, string> = {
  introduced: "from",
  fixed: "fixed in",
  last_affected: "through",
  limit: "below",
};

function rating(screen: Screen, severity: Severity | null): string {
  return severity ? severityBadge(screen, severity) : pad(paint(screen, "dim", "unrated"), SEVERITY_WIDTH);
}

function statusLabels({ withdrawn, malicious, kev }: Advisory | AdvisoryGroup): string[] {
  return [withdrawn ? "withdrawn" : "", malicious ? "malicious" : "", kev ? "known exploited" : ""].filter(Boolean);
}

function epssText(epss: number): string {
  return `${Number((epss * 100).toPrecision(3))}%`;
}

export function* advisoryTable(advisories: Iterable<Advisory>, screen: Screen): Generator<string> {
  const columns = (cells: string[]): string =>
    cells.map((cell, index) => `${pad(cell, [ID_WIDTH, SEVERITY_WIDTH, 10, PACKAGE_WIDTH][index] ?? 0)}  `).join("");
  let first = true;
  for (const advisory of advisories) {
    if (first) yield paint(screen, "dim", `${columns(["ID", "SEVERITY", "MODIFIED", "PACKAGE"])}SUMMARY`);
    first = false;
    const [named = "-", ...more] = advisory.packages;
    const name = visible(named.replace("pkg:", "")) + (more.length > 0 ? ", …" : "");
    const shown = screen.width === Infinity ? name : clip(name, PACKAGE_WIDTH);
    const lead = columns([advisory.id, rating(screen, advisory.severity), formatDay(advisory.modified), shown]);
    const labels = statusLabels(advisory).map((label) => `[${label}] `);
    yield (lead + clip(labels.join("") + visible(advisory.summary ?? ""), remainingWidth(screen, lead))).trimEnd();
  }
}

/** Ends a list that was cut to a limit. */
function withMore(items: string[], truncated: boolean | undefined): string[] {
  return truncated ? [...items, "and more"] : items;
}

function affectedLines(entry: AdvisoryDetail["affected"][number], { screen, verbose }: ViewOptions): string[] {
  const ranges = entry.ranges.map(({ events }) =>
    events
      .flatMap((event) => Object.entries(event))
      .map(([kind, at]) => `${EVENT_WORDS[kind]} ${at === "0" ? "the first version" : at}`)
      .join(", "),
  );
  const shown = verbose ? entry.versions : entry.versions.slice(0, MAX_VERSIONS_SHOWN);
  const rest = entry.versions.length - shown.length;
  const listed = shown.join(", ") + (rest > 0 ? ` and ${rest} more` : "");
  return [
    `  ${visible(`${entry.ecosystem}:${entry.name}${entry.release ? ` (${entry.release})` : ""}`)}`,
    ...[...ranges, listed].filter(Boolean).flatMap((text) => wrapIndented(screen, "    ", visible(text))),
  ];
}

export function advisoryNote(advisory: AdvisoryDetail, options: ViewOptions): string[] {
  const { screen } = options;
  const { id, group, cvss, epss } = advisory;
  const exploited = advisory.kev_entries.map(
    ({ cve, added, ransomware }) =>
      `${cve}${added ? ` since ${formatDay(added)}` : ""}${ransomware ? ", by ransomware" : ""}`,
  );
  const aliases = [...new Set([...advisory.aliases, ...group.ids, ...group.cves])].filter((name) => name !== id);
  const details = (advisory.details ?? "").split(/[\r\n]/).filter((line) => line.trim());
  return [
    ...wrapIndented(
      screen,
      `${rating(screen, advisory.severity ?? group.severity)}  `,
      visible(advisory.summary ?? id),
    ),
    "",
    ...fields(screen, {
      ID: id,
      Aliases: withMore(aliases, group.truncated).join(", "),
      Related: withMore(advisory.related, advisory.related_truncated).join(", "),
      Withdrawn: advisory.withdrawn ? `${formatDay(advisory.withdrawn)}, so it raises no finding` : "",
      Kind: advisory.malicious ? "malicious package" : "",
      CVSS: [cvss?.toFixed(1) ?? [], withMore(advisory.vectors, advisory.vectors_truncated)].flat().join("  "),
      Exploited: exploited.join("; "),
      EPSS: epss === null ? "" : `${epssText(epss)} chance of exploitation within 30 days`,
      Published: formatDay(advisory.published ?? ""),
      Modified: formatDay(advisory.modified),
    }),
    ...section(
      screen,
      "Affects",
      advisory.affected.flatMap((entry) => affectedLines(entry, options)),
    ),
    ...section(
      screen,
      "Your affected versions",
      advisory.matched_versions.flatMap(({ name, version, advisories }) =>
        wrapIndented(screen, "  ", visible(`${name} ${version || "(any version)"}, by ${advisories.join(", ")}`)),
      ),
    ),
    ...section(
      screen,
      "Details",
      details.flatMap((line) => wrapIndented(screen, "  ", visible(line))),
    ),
    ...section(
      screen,
      "References",
      withMore(advisory.references, advisory.references_truncated).map((url) => `  ${visible(url)}`),
    ),
  ];
}

export function packageCheckLines(
  { name, version, ecosystem, matches }: CheckedPackage,
  options: ViewOptions,
): string[] {
  const { screen } = options;
  const subject = visible(`${ecosystem ? `${ecosystem}:` : ""}${name}${version ? `@${version}` : ""}`);
  const worst = matches[0]?.ids[0];
  if (!worst) return [`No imported advisory covers ${subject}.`];
  const lines = matches.flatMap((match) => {
    const uncertainty = `possible match: the version ${version ? "cannot be compared with certainty" : "is unknown"}`;
    const facts = [
      ecosystem ? "" : match.ecosystem,
      ...statusLabels(match),
      match.certain ? (match.fixed ? `fixed in ${match.fixed}` : "no fix is named") : uncertainty,
      match.epss === null ? "" : `EPSS ${epssText(match.epss)}`,
    ];
    const indent = " ".repeat(SEVERITY_WIDTH + 2);
    return [
      "",
      ...wrapIndented(
        screen,
        `${rating(screen, match.severity)}  `,
        [...new Set([...match.ids, ...match.cves])].join(", "),
      ),
      ...(match.summary ? wrapIndented(screen, indent, visible(match.summary)) : []),
      ...wrapIndented(screen, indent, visible(facts.filter(Boolean).join(" · ")), "dim"),
    ];
  });
  return [
    `${subject}: ${counted(matches.length, "advisory", "advisories")}`,
    ...lines,
    ...suggestions(options, [["advisories", "show", worst]]),
  ];
}

function countsText({ added, updated, unchanged, older, removed = 0 }: ImportCounts & { removed?: number }): string {
  return Object.entries({ new: added, updated, unchanged, "older than the stored one": older, removed })
    .filter(([, count]) => count > 0)
    .map(([word, count]) => counted(count, word, word))
    .join(", ");
}

export function advisoryImportLines(result: ImportResult, matched: MatchResult, options: ViewOptions): string[] {
  const opened = matched.opened > 0 ? `${matched.opened} opened (${formatBreakdown(matched.severity_breakdown)})` : "";
  const closed = matched.closed > 0 ? `${matched.closed} closed` : "";
  return [
    ...fields(options.screen, {
      OSV: countsText(result.records),
      KEV: countsText(result.kev),
      EPSS: countsText(result.epss),
      Unread: result.failed > 0 ? counted(result.failed, "file or record", "files or records") : "",
      Findings: [opened, closed].filter(Boolean).join(", ") || "none opened or closed",
    }),
    ...suggestions(options, matched.opened > 0 ? [["findings", "list"]] : []),
  ];
}

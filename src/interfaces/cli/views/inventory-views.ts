import { counted, formatBreakdown, visible } from "../../../base/mod.ts";
import type { Asset, Installed } from "../../../contracts/mod.ts";
import type { InventoryResult, ManifestSummary, MatchResult, PackageSearchResult } from "../../../supply-chain/mod.ts";
import { paint, type Screen } from "../terminal/mod.ts";
import { notCheckedLines } from "./not-checked-views.ts";
import { fields, section, suggestions, type ViewOptions } from "./parts.ts";
import { tableLines } from "./table.ts";
import { formatDay, formatMinute } from "./times.ts";

const MAX_MANIFESTS_SHOWN = 15;
const HASH_DIGITS_SHOWN = 12;

function plainTable(screen: Screen, heading: string[], rows: (string | number | null)[][]): string[] {
  const cells = rows.map((row) => row.map((cell) => String(cell ?? "-")));
  // The last column is usually a path that people copy, so it is never cut.
  return rows.length === 0 ? [] : tableLines({ ...screen, width: Infinity }, heading, cells);
}

function packageText({ ecosystem, name, version }: Pick<Installed, "ecosystem" | "name" | "version">): string {
  return `${ecosystem}:${name}${version === null ? " (version unknown)" : `@${version}`}`;
}

interface MatchStatus extends MatchResult {
  /** The asset's open findings. These may include an older finding about a version that the asset has only now got. */
  open: Asset["open_findings"];
  hasAdvisories: boolean;
}

/** What was recorded, and which findings that opened or closed. */
export function inventoryLines(result: InventoryResult, matched: MatchStatus, view: ViewOptions): string[] {
  const { asset, counts, build, manifests } = result;
  const { screen } = view;
  const changes = [
    counts.added > 0 && counted(counts.added, "added", "added"),
    counts.removed > 0 && counted(counts.removed, "removed", "removed"),
    counts.manifests_gone > 0 && `${counted(counts.manifests_gone, "manifest")} gone`,
  ].filter(Boolean);
  const totals = `${counted(counts.packages, "package entry", "package entries")} in ${counted(counts.manifests, "manifest")}`;
  const lines = [`${paint(screen, "bold", totals)} on ${visible(asset.name)}: ${changes.join(", ") || "no change"}.`];
  if (build) {
    const end = build.deployed ? `, deployed to ${asset.name}` : "";
    const replaces = build.replaced > 0 ? " in place of the one before" : "";
    lines.push(visible(`Build ${build.name} produced ${build.artifact.slice(0, HASH_DIGITS_SHOWN)}${end}${replaces}.`));
  }
  const opened = `${counted(matched.opened, "new finding")}: ${formatBreakdown(matched.severity_breakdown)}.`;
  const gaps = notCheckedLines(result, { ...view, hasAdvisories: matched.hasAdvisories });
  const isPartial = gaps.length + result.problems.length + result.skipped.length > 0;
  const noFindings = isPartial ? "No new findings in what was checked." : "No new findings.";
  const nothingNew = matched.hasAdvisories ? noFindings : "No advisories are imported, so nothing was matched.";
  lines.push(matched.opened > 0 ? paint(screen, "warning", opened) : nothingNew);
  if (matched.closed > 0) lines.push(`${counted(matched.closed, "finding")} closed.`);
  const open = formatBreakdown(matched.open);
  if (open) lines.push(`Open on ${visible(asset.name)}: ${open}.`);

  const changed = manifests.filter(({ added, removed }) => view.verbose || added + removed > 0);
  const shown = view.verbose ? changed : changed.slice(0, MAX_MANIFESTS_SHOWN);
  const rows = shown.map(({ format, packages, added, removed, path }) => [format, packages, added, removed, path]);
  if (rows.length > 0) lines.push("", ...plainTable(screen, ["FORMAT", "ENTRIES", "ADDED", "REMOVED", "PATH"], rows));
  if (shown.length < changed.length) lines.push(`and ${changed.length - shown.length} more: see --verbose`);
  lines.push(...gaps);
  const next = [
    ...(open ? [["findings", "list"]] : []),
    ...(matched.hasAdvisories && result.not_checked.ecosystems.length === 0 ? [] : [["advisories", "import", "PATH"]]),
  ];
  return [...lines, ...suggestions(view, next)];
}

export function manifestTable(manifests: ManifestSummary[], screen: Screen): string[] {
  return plainTable(
    screen,
    ["ASSET", "FORMAT", "ENTRIES", "CHECKED", "PATH"],
    manifests.map(({ asset, format, packages, checked_at, path }) => [
      asset,
      format,
      packages,
      formatMinute(checked_at),
      path,
    ]),
  );
}

export function assetTable(assets: Asset[], screen: Screen): string[] {
  return plainTable(
    screen,
    ["ASSET", "OWNER", "TEAM", "CRITICALITY", "EXPOSURE", "DISTINCT VERSIONS", "OPEN FINDINGS"],
    assets.map((asset) => [
      assetLabel(asset),
      asset.owner,
      asset.team,
      asset.criticality,
      asset.exposure,
      asset.packages,
      formatBreakdown(asset.open_findings) || null,
    ]),
  );
}

function assetLabel({ name, this_machine }: Asset): string {
  return this_machine ? `${name} (this machine)` : name;
}

function installedTable(installed: Installed[], screen: Screen): string[] {
  return plainTable(
    screen,
    ["PACKAGE", "ASSET", "WHEN", "PATH"],
    installed.map((item) => [
      packageText(item) + (item.dev ? " (dev)" : ""),
      item.asset,
      item.until === null ? `since ${formatDay(item.since)}` : `${formatDay(item.since)} to ${formatDay(item.until)}`,
      item.path,
    ]),
  );
}

export function assetNote(
  { asset, manifests, installed }: { asset: Asset; manifests: ManifestSummary[]; installed: Installed[] },
  screen: Screen,
): string[] {
  const deployments = asset.deployments.map(({ repository, build, artifact, since }) => [
    build,
    artifact.slice(0, HASH_DIGITS_SHOWN),
    formatMinute(since),
    repository,
  ]);
  return [
    ...fields(screen, {
      Asset: assetLabel(asset),
      ID: asset.id,
      Owner: asset.owner ?? "not set",
      Team: asset.team ?? "not set",
      Risk: `criticality ${asset.criticality ?? "not set"}, exposure ${asset.exposure ?? "not set"}`,
      Packages: counted(asset.packages, "distinct version"),
      Findings: formatBreakdown(asset.open_findings) || "none open",
    }),
    ...section(screen, "Deployed", plainTable(screen, ["BUILD", "ARTIFACT", "SINCE", "REPOSITORY"], deployments)),
    ...section(screen, "Manifests", manifestTable(manifests, screen)),
    ...section(screen, "Packages", installedTable(installed, screen)),
  ];
}

export function packageSearchLines(typed: string, found: PackageSearchResult, screen: Screen): string[] {
  const { installed, agent_installs, assets } = found;
  if (assets.length === 0)
    return [`${visible(typed)} is in no recorded manifest, and no agent was seen to install it.`];
  const calls = agent_installs.map((call) => [
    packageText(call),
    formatMinute(call.time),
    call.outcome,
    call.runtime,
    call.session_key ?? call.session,
  ]);
  const [present, past] = [
    installed.filter(({ until }) => until === null),
    installed.filter(({ until }) => until !== null),
  ];
  return [
    ...section(screen, "Installed", installedTable(present, screen)),
    ...section(screen, "Removed", installedTable(past, screen)),
    ...section(
      screen,
      "Installed by an agent",
      plainTable(screen, ["PACKAGE", "WHEN", "OUTCOME", "RUNTIME", "SESSION"], calls),
    ),
    ...section(screen, "Assets and owners", assetTable(assets, screen)),
  ].slice(1);
}

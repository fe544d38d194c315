/** What the core's and the fleet's views of assets share. */
import type { JSX } from "preact";
import { SEVERITIES } from "../../../../base/severity.ts";
import { visible } from "../../../../base/text/visible.ts";
import type { OpenFinding } from "../../../../contracts/mod.ts";
import { pageOf } from "../data/location.ts";
import { Link, ObjectLink } from "../ui/link.tsx";
import { Severity, severityTone, Time, words } from "../ui/marks.tsx";
import { type Column, Table } from "../ui/table.tsx";

export const PARENT = { label: "Assets", to: "/assets" };

const SETTINGS = ["owner", "team", "criticality", "exposure"] as const;
type Setting = (typeof SETTINGS)[number];

/** An asset, or an entity's properties, where a source may have put anything. */
type Settings = Partial<Record<Setting, unknown>>;

function settingOf(settings: Settings, name: Setting): JSX.Element | string {
  const value = settings[name];
  if (typeof value !== "string") return <span class="muted">Not set</span>;
  if (name === "criticality" || name === "exposure") return visible(words(value));
  return <ObjectLink id={`${name}:org:${value.toLowerCase()}`} name={visible(value)} />;
}

export function settingFacts(settings: Settings): Record<string, JSX.Element | string> {
  return Object.fromEntries(SETTINGS.map((name) => [words(name), settingOf(settings, name)]));
}

export function settingColumns<Row>(settingsOf: (row: Row) => Settings): Column<Row>[] {
  return SETTINGS.map((name) => ({
    name: words(name),
    kind: "minor",
    cell: (row) => settingOf(settingsOf(row), name),
  }));
}

export function totalOf(counts: Record<string, number>): number {
  return Object.values(counts).reduce((total, some) => total + some, 0);
}

export function OpenCounts({ counts }: { counts: Record<string, number> }): JSX.Element {
  if (totalOf(counts) === 0) return <span class="muted">None</span>;
  return (
    <span class="open-counts">
      {SEVERITIES.filter((level) => counts[level]).map((level) => (
        <span key={level} class={`severity tone-${severityTone(level)}`}>
          {counts[level]?.toLocaleString("en")} {level.toLowerCase()}
        </span>
      ))}
    </span>
  );
}

/** On the edge a title is its rule's, and only the package tells two apart. */
type Listed = OpenFinding & { package?: string };

const FINDING_COLUMNS: Column<Listed>[] = [
  { name: "Severity", cell: ({ severity }) => <Severity of={severity} /> },
  {
    name: "Finding",
    kind: "main",
    cell: ({ id, title, package: named }) => (
      <>
        <Link to={pageOf.finding(id)}>{visible(title)}</Link>{" "}
        {named && <span class="muted">{visible(named.replace(/^\w+:/, ""))}</span>}
      </>
    ),
  },
  { name: "Last seen", kind: "minor", cell: ({ last_seen }) => <Time at={last_seen} /> },
];

/** The worst few, so that what is installed stays within reach below them. */
export function OpenFindings(props: { findings: Listed[]; total: number; empty: JSX.Element }): JSX.Element {
  const rows = props.findings;
  return (
    <>
      <Table label="Open findings" rows={rows} columns={FINDING_COLUMNS} empty={props.empty} />
      {props.total > rows.length && (
        <p class="muted">
          The {rows.length} most severe of {props.total.toLocaleString("en")}. The rest are in{" "}
          <Link to="/findings">the queue</Link>.
        </p>
      )}
    </>
  );
}

/** An asset's open findings, as both the local and the hosted pages show them. */
import type { JSX } from "preact";
import { SEVERITIES } from "../../../../base/severity.ts";
import { visible } from "../../../../base/text/visible.ts";
import type { OpenFinding } from "../../../../contracts/mod.ts";
import { pageUrl } from "../data/page-urls.ts";
import { formatNumber, sumCounts } from "../ui/format.ts";
import { Link } from "../ui/link.tsx";
import { type Column, Table } from "../ui/table.tsx";
import { SeverityLabel, severityTone } from "../ui/tags.tsx";
import { Time } from "../ui/time.tsx";

export function SeverityCounts({ counts }: { counts: Record<string, number> }): JSX.Element {
  if (sumCounts(counts) === 0) return <span class="muted">None</span>;
  return (
    <span class="severity-counts">
      {SEVERITIES.filter((level) => counts[level]).map((level) => (
        <span key={level} class={`severity tone-${severityTone(level)}`}>
          {formatNumber(counts[level] ?? 0)} {level.toLowerCase()}
        </span>
      ))}
    </span>
  );
}

/** On the edge, a finding has only its rule's title, so the package is needed to tell two findings apart. */
type AssetFinding = OpenFinding & { package?: string };

const FINDING_COLUMNS: Column<AssetFinding>[] = [
  { name: "Severity", cell: ({ severity }) => <SeverityLabel severity={severity} /> },
  {
    name: "Finding",
    kind: "main",
    cell: ({ id, title, package: packageId }) => (
      <>
        <Link to={pageUrl.finding(id)}>{visible(title)}</Link>{" "}
        {packageId && <span class="muted">{visible(packageId.replace(/^\w+:/, ""))}</span>}
      </>
    ),
  },
  { name: "Last seen", kind: "minor", cell: ({ last_seen }) => <Time at={last_seen} /> },
];

/** Shows only the most severe few, so that the installed packages below stay easy to reach. */
export function OpenFindings(props: { findings: AssetFinding[]; total: number; empty: JSX.Element }): JSX.Element {
  const rows = props.findings;
  return (
    <>
      <Table label="Open findings" rows={rows} columns={FINDING_COLUMNS} empty={props.empty} />
      {props.total > rows.length && (
        <p class="muted">
          Showing the {rows.length} most severe of {formatNumber(props.total)}. The rest are under{" "}
          <Link to="/findings">Findings</Link>.
        </p>
      )}
    </>
  );
}

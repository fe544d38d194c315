import type { JSX } from "preact";
import { SEVERITIES } from "../../../../base/severity.ts";
import { visible } from "../../../../base/text/visible.ts";
import type { Advisory } from "../../../../contracts/mod.ts";
import { pageOf, useQuery } from "../data/location.ts";
import { Choice, TextFilter } from "../ui/filters.tsx";
import { Link } from "../ui/link.tsx";
import { Severity, Tag, Time } from "../ui/marks.tsx";
import { Empty } from "../ui/states.tsx";
import type { Column } from "../ui/table.tsx";
import { ProjectedList } from "../work/projected.tsx";
import { ResearchList } from "./frame.tsx";

const PACKAGES_SHOWN = 3;
const IMPORT = "secops advisories import all.zip";

export function epssText(epss: number | null): string {
  if (epss === null) return "Unknown";
  return epss < 0.001 ? "< 0.1%" : `${(epss * 100).toFixed(1)}%`;
}

export function Flags({ of }: { of: Advisory }): JSX.Element {
  return (
    <>
      {of.malicious && <Tag tone="critical">Malware</Tag>}
      {of.kev && <Tag tone="critical">Exploited (KEV)</Tag>}
      {of.withdrawn && <Tag>Withdrawn</Tag>}
    </>
  );
}

function packagesOf({ packages }: Advisory): string {
  const names = packages.slice(0, PACKAGES_SHOWN).map((id) => id.replace(/^pkg:/, ""));
  return names.join(", ") + (packages.length > PACKAGES_SHOWN ? " and more" : "");
}

const COLUMNS: Column<Advisory>[] = [
  { name: "Severity", cell: ({ severity }) => <Severity of={severity ?? "unrated"} /> },
  {
    name: "Advisory",
    kind: "main",
    cell: (advisory) => (
      <>
        <Link to={pageOf.advisory(advisory.id)}>{visible(advisory.summary ?? advisory.id)}</Link>
        <div class="row muted">
          {visible([advisory.id, packagesOf(advisory)].filter(Boolean).join(" · "))}
          <Flags of={advisory} />
        </div>
      </>
    ),
  },
  { name: "EPSS", kind: "minor", cell: ({ epss }) => epssText(epss) },
  { name: "Modified", kind: "minor", cell: ({ modified }) => <Time at={modified} /> },
];

function Only({ name, label }: { name: string; label: string }): JSX.Element {
  const [query, change] = useQuery();
  const isOn = query[name] === "true";
  return (
    <label class="tick">
      <input type="checkbox" checked={isOn} onChange={() => change({ [name]: isOn ? "" : "true", cursor: "" })} />{" "}
      {label}
    </label>
  );
}

export function AdvisoriesPage(): JSX.Element {
  const [{ scope, search, severity, kev, malicious, package: named }, change] = useQuery();
  const isAll = scope === "all";
  const filter = { search, severity, kev, malicious, package: named };
  const isFiltered = Object.values(filter).some(Boolean);
  return (
    <ResearchList
      list="advisories"
      about="What is publicly known against packages, starting with the versions that we have or had."
      route="/advisories"
      where={{ ...filter, matched: isAll ? undefined : "true" }}
      columns={COLUMNS}
      onEdge={<ProjectedList type="advisory" what="matched advisories" />}
      filters={
        <>
          <select
            aria-label="Scope"
            value={isAll ? "all" : ""}
            onChange={(event) => change({ scope: event.currentTarget.value, cursor: undefined })}
          >
            <option value="">That touch us</option>
            <option value="all">All imported</option>
          </select>
          <TextFilter name="search" label="ID, CVE or words" />
          <TextFilter name="package" label="Exact package name" />
          <Choice name="severity" options={SEVERITIES} />
          <Only name="kev" label="Exploited (KEV)" />
          <Only name="malicious" label="Malware" />
        </>
      }
      empty={
        isAll ? (
          <Empty title={isFiltered ? "No imported advisory matches" : "No advisory is imported"} run={IMPORT} />
        ) : (
          <Empty
            title={isFiltered ? "None of those that touch us matches" : "No advisory has matched a version of ours"}
            run={isFiltered ? undefined : IMPORT}
          >
            Only imported advisories are matched, against the inventory and what agents installed. A match that is only
            possible is among the findings.{" "}
            <button type="button" onClick={() => change({ scope: "all", cursor: undefined })}>
              Look in all imported
            </button>
          </Empty>
        )
      }
    />
  );
}

import type { JSX } from "preact";
import { SEVERITIES } from "../../../../../base/severity.ts";
import { visible } from "../../../../../base/text/visible.ts";
import type { Advisory } from "../../../../../contracts/mod.ts";
import { pageUrl } from "../../data/page-urls.ts";
import { useQuery } from "../../data/url.ts";
import { EmptyState } from "../../ui/empty-state.tsx";
import { CheckboxFilter, SelectFilter, TextFilter } from "../../ui/filters.tsx";
import { HostedRecordList } from "../../ui/hosted-records.tsx";
import { Link } from "../../ui/link.tsx";
import type { Column } from "../../ui/table.tsx";
import { SeverityLabel } from "../../ui/tags.tsx";
import { Time } from "../../ui/time.tsx";
import { ResearchListPage } from "../research-list-page.tsx";
import { AdvisoryTags, formatEpss } from "./advisory-labels.tsx";

const MAX_PACKAGES = 3;
const IMPORT_COMMAND = "secops advisories import all.zip";

function formatPackages({ packages }: Advisory): string {
  const names = packages.slice(0, MAX_PACKAGES).map((id) => id.replace(/^pkg:/, ""));
  return names.join(", ") + (packages.length > MAX_PACKAGES ? " and more" : "");
}

const COLUMNS: Column<Advisory>[] = [
  { name: "Severity", cell: ({ severity }) => <SeverityLabel severity={severity ?? "unrated"} /> },
  {
    name: "Advisory",
    kind: "main",
    cell: (advisory) => (
      <>
        <Link to={pageUrl.advisory(advisory.id)}>{visible(advisory.summary ?? advisory.id)}</Link>
        <div class="row muted">
          {visible([advisory.id, formatPackages(advisory)].filter(Boolean).join(" · "))}
          <AdvisoryTags advisory={advisory} />
        </div>
      </>
    ),
  },
  { name: "EPSS", kind: "minor", cell: ({ epss }) => formatEpss(epss) },
  { name: "Modified", kind: "minor", cell: ({ modified }) => <Time at={modified} /> },
];

export function AdvisoriesPage(): JSX.Element {
  const [{ scope, search, severity, kev, malicious, package: packageName }, change] = useQuery();
  const isAll = scope === "all";
  const filter = { search, severity, kev, malicious, package: packageName };
  const isFiltered = Object.values(filter).some(Boolean);
  return (
    <ResearchListPage
      tab="advisories"
      subtitle="Published vulnerability and malware advisories, starting with those that affect package versions you use or have used"
      apiPath="/advisories"
      query={{ ...filter, matched: isAll ? undefined : "true" }}
      columns={COLUMNS}
      hosted={<HostedRecordList type="advisory" noun="matched advisories" />}
      filters={
        <>
          <select
            aria-label="Scope"
            value={isAll ? "all" : ""}
            onChange={(event) => change({ scope: event.currentTarget.value, cursor: undefined })}
          >
            <option value="">Affecting your packages</option>
            <option value="all">All imported advisories</option>
          </select>
          <TextFilter name="search" label="ID, CVE or keyword" />
          <TextFilter name="package" label="Exact package name" />
          <SelectFilter name="severity" options={SEVERITIES} />
          <CheckboxFilter name="kev" label="Exploited (KEV)" />
          <CheckboxFilter name="malicious" label="Malware" />
        </>
      }
      empty={
        isAll ? (
          <EmptyState
            title={isFiltered ? "No imported advisories match these filters" : "No advisories have been imported"}
            command={IMPORT_COMMAND}
          />
        ) : (
          <EmptyState
            title={
              isFiltered
                ? "No advisories that affect your packages match these filters"
                : "No advisories are known to affect your packages"
            }
            command={isFiltered ? undefined : IMPORT_COMMAND}
          >
            Only imported advisories are checked against your inventory and the packages that agents installed. Possible
            but unconfirmed matches are listed under Findings.{" "}
            <button type="button" onClick={() => change({ scope: "all", cursor: undefined })}>
              Show all imported advisories
            </button>
          </EmptyState>
        )
      }
    />
  );
}

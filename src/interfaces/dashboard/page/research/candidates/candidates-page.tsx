import type { JSX } from "preact";
import { visible } from "../../../../../base/text/visible.ts";
import type { Candidate, CandidateState } from "../../../../../contracts/mod.ts";
import { pageUrl } from "../../data/page-urls.ts";
import { useQuery } from "../../data/url.ts";
import { EmptyState } from "../../ui/empty-state.tsx";
import { SelectFilter } from "../../ui/filters.tsx";
import { humanize } from "../../ui/format.ts";
import { HostedRecordList } from "../../ui/hosted-records.tsx";
import { Link } from "../../ui/link.tsx";
import type { Column } from "../../ui/table.tsx";
import { SeverityLabel, StateTag } from "../../ui/tags.tsx";
import { Time } from "../../ui/time.tsx";
import { ResearchListPage } from "../research-list-page.tsx";

const STATES: CandidateState[] = ["new", "promoted", "dismissed"];

export function formatRelease({ name, version }: Candidate): string {
  return visible(`${name}@${version}`);
}

const COLUMNS: Column<Candidate>[] = [
  { name: "Severity", cell: ({ severity }) => <SeverityLabel severity={severity} /> },
  {
    name: "Release",
    kind: "main",
    cell: (candidate) => (
      <>
        <Link to={pageUrl.candidate(candidate.id)}>{formatRelease(candidate)}</Link>
        <div class="muted">{candidate.reasons.map(({ code }) => humanize(code)).join(" · ")}</div>
      </>
    ),
  },
  { name: "State", cell: ({ state }) => <StateTag state={state} /> },
  { name: "Registry", kind: "minor", cell: ({ ecosystem }) => ecosystem },
  { name: "Published", kind: "minor", cell: ({ published_at }) => <Time at={published_at} /> },
];

export function CandidatesPage(): JSX.Element {
  const [{ state, severity }] = useQuery();
  return (
    <ResearchListPage
      tab="candidates"
      subtitle="New releases of watched packages that were flagged for review"
      apiPath="/candidates"
      query={{ state, severity }}
      columns={COLUMNS}
      hosted={<HostedRecordList type="candidate" noun="candidates" />}
      filters={
        <>
          <SelectFilter name="state" options={STATES} />
          <SelectFilter name="severity" options={["HIGH", "MEDIUM", "LOW"]} />
        </>
      }
      empty={
        state || severity ? (
          <EmptyState title="No candidates match these filters" />
        ) : (
          <EmptyState title="No releases have been flagged" command="secops releases watch npm:NAME">
            Only releases of watched packages are checked. To watch a package, run:
          </EmptyState>
        )
      }
    />
  );
}

import type { JSX } from "preact";
import { counted } from "../../../../../base/text/counted.ts";
import { visible } from "../../../../../base/text/visible.ts";
import type { Case, CaseStatus, CaseSummary } from "../../../../../contracts/mod.ts";
import { apiWrite } from "../../data/api.ts";
import { pageUrl } from "../../data/page-urls.ts";
import { navigate, useQuery } from "../../data/url.ts";
import { DialogButton } from "../../ui/dialog.tsx";
import { EmptyState } from "../../ui/empty-state.tsx";
import { SelectFilter, TextFilter } from "../../ui/filters.tsx";
import { Field } from "../../ui/form-fields.tsx";
import { HostedRecordList } from "../../ui/hosted-records.tsx";
import { Link } from "../../ui/link.tsx";
import type { Column } from "../../ui/table.tsx";
import { SeverityLabel, StateTag } from "../../ui/tags.tsx";
import { Time } from "../../ui/time.tsx";
import { ResearchListPage } from "../research-list-page.tsx";

const STATUSES: CaseStatus[] = ["open", "investigating", "confirmed", "dismissed", "closed"];

function formatCounts({ findings, evidence, hypotheses, open_tasks }: CaseSummary["counts"]): string {
  const parts = [
    findings && counted(findings, "finding"),
    hypotheses && counted(hypotheses, "hypothesis", "hypotheses"),
    evidence && counted(evidence, "piece of evidence", "pieces of evidence"),
    open_tasks && counted(open_tasks, "open task"),
  ];
  return parts.filter(Boolean).join(" · ");
}

const COLUMNS: Column<CaseSummary>[] = [
  { name: "Severity", cell: ({ severity }) => <SeverityLabel severity={severity ?? "unrated"} /> },
  {
    name: "Case",
    kind: "main",
    cell: ({ id, title, counts }) => (
      <>
        <Link to={pageUrl.case(id)}>{visible(title)}</Link>
        <div class="muted">{formatCounts(counts)}</div>
      </>
    ),
  },
  { name: "Status", cell: ({ status }) => <StateTag state={status} /> },
  { name: "Owner", kind: "minor", cell: ({ owner, team }) => visible(owner ?? team ?? "Unassigned") },
  { name: "Updated", kind: "minor", cell: ({ updated_at }) => <Time at={updated_at} /> },
];

/** Creates a case, from a candidate if one is given, and navigates to it. */
export async function openCase(fields: Record<string, string>): Promise<string> {
  const { id } = await apiWrite<Case>("POST", "/cases", fields);
  navigate(pageUrl.case(id));
  return `Opened ${id}`;
}

export function CasesPage(): JSX.Element {
  const [{ status, search }] = useQuery();
  return (
    <ResearchListPage
      tab="cases"
      subtitle="Investigations, each with its findings, evidence and hypotheses"
      apiPath="/cases"
      query={{ status, search }}
      columns={COLUMNS}
      hosted={<HostedRecordList type="research_case" noun="cases" />}
      actions={
        <DialogButton label="Open a case" title="Open a case" submitLabel="Open" submit={openCase}>
          <Field name="title" required />
          <Field name="summary" multiline />
          <Field name="owner" label="Owner (defaults to you)" />
        </DialogButton>
      }
      filters={
        <>
          <TextFilter name="search" label="Search cases" />
          <SelectFilter name="status" options={STATUSES} />
        </>
      }
      empty={
        status || search ? (
          <EmptyState title="No cases match these filters" />
        ) : (
          <EmptyState title="No cases have been opened" command="secops cases open TITLE --finding ID" />
        )
      }
    />
  );
}

import type { JSX } from "preact";
import { visible } from "../../../../base/text/visible.ts";
import type { Case, CaseStatus, CaseSummary } from "../../../../contracts/mod.ts";
import { navigate, pageOf, useQuery } from "../data/location.ts";
import { write } from "../data/request.ts";
import { Ask, Field } from "../ui/controls.tsx";
import { Choice, TextFilter } from "../ui/filters.tsx";
import { Link } from "../ui/link.tsx";
import { count, Severity, State, Time } from "../ui/marks.tsx";
import { Empty } from "../ui/states.tsx";
import type { Column } from "../ui/table.tsx";
import { ProjectedList } from "../work/projected.tsx";
import { ResearchList } from "./frame.tsx";

const STATUSES: CaseStatus[] = ["open", "investigating", "confirmed", "dismissed", "closed"];

function contentsOf({ findings, evidence, hypotheses, open_tasks }: CaseSummary["counts"]): string {
  const parts = [
    findings && count(findings, "finding"),
    hypotheses && count(hypotheses, "hypothesis", "hypotheses"),
    evidence && count(evidence, "piece of evidence", "pieces of evidence"),
    open_tasks && count(open_tasks, "open task"),
  ];
  return parts.filter(Boolean).join(" · ");
}

const COLUMNS: Column<CaseSummary>[] = [
  { name: "Severity", cell: ({ severity }) => <Severity of={severity ?? "unrated"} /> },
  {
    name: "Case",
    kind: "main",
    cell: ({ id, title, counts }) => (
      <>
        <Link to={pageOf.case(id)}>{visible(title)}</Link>
        <div class="muted">{contentsOf(counts)}</div>
      </>
    ),
  },
  { name: "Status", cell: ({ status }) => <State of={status} /> },
  { name: "Owner", kind: "minor", cell: ({ owner, team }) => visible(owner ?? team ?? "Nobody") },
  { name: "Changed", kind: "minor", cell: ({ updated_at }) => <Time at={updated_at} /> },
];

/** Opens a case, or promotes a candidate to one, and goes there. */
export async function openCase(fields: Record<string, string>): Promise<string> {
  const { id } = await write<Case>("POST", "/cases", fields);
  navigate(pageOf.case(id));
  return `Opened ${id}`;
}

export function CasesPage(): JSX.Element {
  const [{ status, search }] = useQuery();
  return (
    <ResearchList
      list="cases"
      about="A case holds the findings, evidence and hypotheses of one investigation."
      route="/cases"
      where={{ status, search }}
      columns={COLUMNS}
      onEdge={<ProjectedList type="research_case" what="cases" />}
      actions={
        <Ask label="Open a case" title="Open a case" verb="Open" submit={openCase}>
          <Field name="title" required />
          <Field name="summary" long />
          <Field name="owner" label="Owner (you, if empty)" />
        </Ask>
      }
      filters={
        <>
          <TextFilter name="search" label="Search cases" />
          <Choice name="status" options={STATUSES} />
        </>
      }
      empty={
        status || search ? (
          <Empty title="No case matches" />
        ) : (
          <Empty title="No case has been opened" run="secops cases open TITLE --finding ID" />
        )
      }
    />
  );
}

import type { JSX } from "preact";
import { visible } from "../../../../base/text/visible.ts";
import type { Candidate, CandidateState, EntityView } from "../../../../contracts/mod.ts";
import { pageOf, useQuery } from "../data/location.ts";
import { write } from "../data/request.ts";
import { useResource } from "../data/resource.ts";
import { Act, Ask, Field } from "../ui/controls.tsx";
import { Choice } from "../ui/filters.tsx";
import { Facts, Section, Split } from "../ui/layout.tsx";
import { Link, ObjectLink } from "../ui/link.tsx";
import { Severity, State, Time, words } from "../ui/marks.tsx";
import { Empty } from "../ui/states.tsx";
import type { Column } from "../ui/table.tsx";
import { Entries } from "../work/parts.tsx";
import { ProjectedList } from "../work/projected.tsx";
import { RecordPage } from "../work/record-page.tsx";
import { openCase } from "./cases.tsx";
import { LISTS, ResearchList } from "./frame.tsx";

const STATES: CandidateState[] = ["new", "promoted", "dismissed"];

function releaseOf({ name, version }: Candidate): string {
  return visible(`${name}@${version}`);
}

const COLUMNS: Column<Candidate>[] = [
  { name: "Severity", cell: ({ severity }) => <Severity of={severity} /> },
  {
    name: "Release",
    kind: "main",
    cell: (candidate) => (
      <>
        <Link to={pageOf.candidate(candidate.id)}>{releaseOf(candidate)}</Link>
        <div class="muted">{candidate.reasons.map(({ code }) => words(code)).join(" · ")}</div>
      </>
    ),
  },
  { name: "State", cell: ({ state }) => <State of={state} /> },
  { name: "Registry", kind: "minor", cell: ({ ecosystem }) => ecosystem },
  { name: "Published", kind: "minor", cell: ({ published_at }) => <Time at={published_at} /> },
];

export function CandidatesPage(): JSX.Element {
  const [{ state, severity }] = useQuery();
  return (
    <ResearchList
      list="candidates"
      about="A candidate is a release of a watched package that deserves a look."
      route="/candidates"
      where={{ state, severity }}
      columns={COLUMNS}
      onEdge={<ProjectedList type="candidate" what="candidates" />}
      filters={
        <>
          <Choice name="state" options={STATES} />
          <Choice name="severity" options={["HIGH", "MEDIUM", "LOW"]} />
        </>
      }
      empty={
        state || severity ? (
          <Empty title="No candidate matches" />
        ) : (
          <Empty title="No release has been flagged" run="secops releases watch npm:NAME">
            Only the releases of watched packages are checked.
          </Empty>
        )
      }
    />
  );
}

function Controls({ candidate }: { candidate: Candidate }): JSX.Element {
  const { id, state } = candidate;
  const set = (to: CandidateState, done: string) => (): Promise<string> =>
    write("PATCH", `/candidates/${id}`, { state: to }).then(() => done);
  return (
    <>
      {state === "new" && <Act act={set("dismissed", "Dismissed")}>Dismiss</Act>}
      {state === "dismissed" && <Act act={set("new", "Reopened")}>Reopen</Act>}
      {state !== "promoted" && (
        <Ask
          label="Promote to a case"
          look="primary"
          title={`Promote ${releaseOf(candidate)}`}
          verb="Promote"
          submit={(fields) => openCase({ ...fields, candidate: id })}
        >
          <p>The case starts with these reasons as its evidence, and this version as an indicator.</p>
          <Field name="title" label="Title (optional)" />
          <Field name="owner" label="Owner (you, if empty)" />
        </Ask>
      )}
    </>
  );
}

function About({ candidate }: { candidate: Candidate }): JSX.Element {
  const entity = `candidate:svc:${candidate.id}`;
  const { data } = useResource<EntityView>(`/ontology/entities/${encodeURIComponent(entity)}`);
  const opened = data?.related.find(({ relationship }) => relationship.type === "CANDIDATE_PROMOTED_TO_CASE")?.entity;
  return (
    <Facts
      facts={{
        Case: opened && <Link to={pageOf.case(opened.id.replace("case:svc:", ""))}>{visible(opened.name)}</Link>,
        Version: <ObjectLink id={candidate.package} name={releaseOf(candidate)} />,
        "Compared with": visible(candidate.compared_with ?? "No earlier version"),
        Published: <Time at={candidate.published_at} exact />,
        Flagged: <Time at={candidate.created_at} exact />,
        Object: <ObjectLink id={entity} name={candidate.id} />,
      }}
    />
  );
}

export function CandidatePage({ id }: { id: string }): JSX.Element {
  return (
    <RecordPage<Candidate>
      id={id}
      parent={LISTS.candidates}
      under="/candidates"
      title={releaseOf}
      about={({ severity, state, ecosystem }) => (
        <>
          <Severity of={severity} /> <State of={state} /> {ecosystem}
        </>
      )}
      actions={(candidate) => <Controls candidate={candidate} />}
    >
      {(candidate) => (
        <Split side={<About candidate={candidate} />}>
          <Section title="Why it deserves a look">
            <Entries of={candidate.reasons}>
              {({ code, detail }) => (
                <>
                  <strong>{words(code)}</strong>
                  <p>{visible(detail)}</p>
                </>
              )}
            </Entries>
          </Section>
        </Split>
      )}
    </RecordPage>
  );
}

import type { JSX } from "preact";
import { visible } from "../../../../../base/text/visible.ts";
import type { Candidate, CandidateState, EntityView } from "../../../../../contracts/mod.ts";
import { apiWrite, entityPath } from "../../data/api.ts";
import { pageUrl } from "../../data/page-urls.ts";
import { useResource } from "../../data/use-resource.ts";
import { DialogButton } from "../../ui/dialog.tsx";
import { Field } from "../../ui/form-fields.tsx";
import { humanize } from "../../ui/format.ts";
import { Section, TwoColumns } from "../../ui/layout.tsx";
import { Link, ObjectLink } from "../../ui/link.tsx";
import { ItemList } from "../../ui/lists.tsx";
import { OperatorButton } from "../../ui/operator-button.tsx";
import { PropertyList } from "../../ui/property-list.tsx";
import { RecordPage } from "../../ui/record-page.tsx";
import { SeverityLabel, StateTag } from "../../ui/tags.tsx";
import { Time } from "../../ui/time.tsx";
import { openCase } from "../cases/cases-page.tsx";
import { RESEARCH_TABS } from "../research-list-page.tsx";
import { formatRelease } from "./candidates-page.tsx";

function CandidateButtons({ candidate }: { candidate: Candidate }): JSX.Element {
  const { id, state } = candidate;
  const changeState = (to: CandidateState, message: string) => (): Promise<string> =>
    apiWrite("PATCH", `/candidates/${id}`, { state: to }).then(() => message);
  return (
    <>
      {state === "new" && (
        <OperatorButton onClick={changeState("dismissed", "Candidate dismissed")}>Dismiss</OperatorButton>
      )}
      {state === "dismissed" && (
        <OperatorButton onClick={changeState("new", "Candidate reopened")}>Reopen</OperatorButton>
      )}
      {state !== "promoted" && (
        <DialogButton
          label="Promote to a case"
          variant="primary"
          title={`Promote ${formatRelease(candidate)}`}
          submitLabel="Promote"
          submit={(fields) => openCase({ ...fields, candidate: id })}
        >
          <p>
            This opens a case. The reasons for flagging the release become its evidence, and this version becomes an
            indicator.
          </p>
          <Field name="title" label="Title (optional)" />
          <Field name="owner" label="Owner (defaults to you)" />
        </DialogButton>
      )}
    </>
  );
}

function CandidateSidePanel({ candidate }: { candidate: Candidate }): JSX.Element {
  const entity = `candidate:svc:${candidate.id}`;
  const { data } = useResource<EntityView>(entityPath(entity));
  const promotedCase = data?.related.find(
    ({ relationship }) => relationship.type === "CANDIDATE_PROMOTED_TO_CASE",
  )?.entity;
  return (
    <PropertyList
      properties={{
        Case: promotedCase && (
          <Link to={pageUrl.case(promotedCase.id.replace("case:svc:", ""))}>{visible(promotedCase.name)}</Link>
        ),
        Version: <ObjectLink id={candidate.package} name={formatRelease(candidate)} />,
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
      parent={RESEARCH_TABS.candidates}
      apiPath="/candidates"
      title={formatRelease}
      subtitle={({ severity, state, ecosystem }) => (
        <>
          <SeverityLabel severity={severity} /> <StateTag state={state} /> {ecosystem}
        </>
      )}
      actions={(candidate) => <CandidateButtons candidate={candidate} />}
    >
      {(candidate) => (
        <TwoColumns side={<CandidateSidePanel candidate={candidate} />}>
          <Section title="Why it was flagged">
            <ItemList items={candidate.reasons}>
              {({ code, detail }) => (
                <>
                  <strong>{humanize(code)}</strong>
                  <p>{visible(detail)}</p>
                </>
              )}
            </ItemList>
          </Section>
        </TwoColumns>
      )}
    </RecordPage>
  );
}

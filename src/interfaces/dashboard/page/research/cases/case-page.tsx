import type { JSX } from "preact";
import { counted } from "../../../../../base/text/counted.ts";
import { defang } from "../../../../../base/text/defang.ts";
import { visible } from "../../../../../base/text/visible.ts";
import type { Case, CaseStatus } from "../../../../../contracts/mod.ts";
import { describeCaseChange } from "../../../../../response/cases/describe-change.ts";
import { apiGet, apiWrite } from "../../data/api.ts";
import { pageUrl } from "../../data/page-urls.ts";
import { DialogButton } from "../../ui/dialog.tsx";
import { Field } from "../../ui/form-fields.tsx";
import { visibleLines } from "../../ui/format.ts";
import { Section, TwoColumns } from "../../ui/layout.tsx";
import { Link, ObjectLink } from "../../ui/link.tsx";
import { HistoryList } from "../../ui/lists.tsx";
import { PropertyList } from "../../ui/property-list.tsx";
import { RecordPage } from "../../ui/record-page.tsx";
import { SeverityLabel, StateTag } from "../../ui/tags.tsx";
import { Time } from "../../ui/time.tsx";
import { toastError } from "../../ui/toasts.tsx";
import { RESEARCH_TABS } from "../research-list-page.tsx";
import type { CaseProps } from "./case-change-button.tsx";
import { CaseActions, CaseFindings, CaseIndicators, CaseNotes, CaseTasks } from "./case-sections.tsx";
import { CaseEvidence, CaseHypotheses } from "./hypotheses-and-evidence.tsx";

const STATUS_BUTTON_LABELS: Record<CaseStatus, string> = {
  open: "Open",
  investigating: "Investigate",
  confirmed: "Confirm",
  dismissed: "Dismiss",
  closed: "Close",
};
const MAX_HISTORY_SHOWN = 6;
const DOWNLOAD_URL_TTL_MS = 60_000;

async function downloadReport(id: string): Promise<void> {
  const { markdown } = await apiGet<{ markdown: string }>(`/cases/${id}/report`);
  const href = URL.createObjectURL(new Blob([markdown], { type: "text/markdown" }));
  Object.assign(document.createElement("a"), { href, download: `${id}.md` }).click();
  setTimeout(() => URL.revokeObjectURL(href), DOWNLOAD_URL_TTL_MS);
}

function CaseButtons({ caseRecord }: CaseProps): JSX.Element {
  const change = (body: object, message: string): Promise<string> =>
    apiWrite("PATCH", `/cases/${caseRecord.id}`, body).then(() => message);
  return (
    <>
      <button type="button" onClick={() => downloadReport(caseRecord.id).catch(toastError)}>
        Download report
      </button>
      {caseRecord.status !== "closed" && (
        <DialogButton
          label="Assign"
          title="Assign this case"
          submitLabel="Assign"
          submit={({ owner = null, team = null }) => change({ owner, team }, "Case assigned")}
        >
          <Field name="owner" defaultValue={caseRecord.owner} />
          <Field name="team" defaultValue={caseRecord.team} />
        </DialogButton>
      )}
      {caseRecord.next_statuses.map((status) => (
        <DialogButton
          key={status}
          label={STATUS_BUTTON_LABELS[status]}
          variant={status === "dismissed" ? undefined : "primary"}
          title={`${STATUS_BUTTON_LABELS[status]} this case`}
          submitLabel={STATUS_BUTTON_LABELS[status]}
          submit={() =>
            change({ status }, `The case is now ${status === "investigating" ? "under investigation" : status}`)
          }
        >
          <p>
            A case cannot go back to an earlier status. Changing its status does not change the status of its findings.
            {status === "closed" && " Once it is closed, you can only add notes and update its existing tasks."}
          </p>
        </DialogButton>
      ))}
    </>
  );
}

function CaseSidePanel({ caseRecord }: CaseProps): JSX.Element {
  const history = caseRecord.history
    .toReversed()
    .map((change) => ({ ...change, description: defang(describeCaseChange(change)) }));
  return (
    <>
      <PropertyList
        properties={{
          Owner: visible(caseRecord.owner ?? "Unassigned"),
          Team: caseRecord.team && visible(caseRecord.team),
          Candidate: caseRecord.candidate && (
            <Link to={pageUrl.candidate(caseRecord.candidate)}>{caseRecord.candidate}</Link>
          ),
          Object: <ObjectLink id={`case:svc:${caseRecord.id}`} name={caseRecord.id} />,
        }}
      />
      <CaseTasks caseRecord={caseRecord} />
      <CaseIndicators caseRecord={caseRecord} />
      <Section title="History">
        <HistoryList entries={history.slice(0, MAX_HISTORY_SHOWN)} />
        {history.length > MAX_HISTORY_SHOWN && (
          <details class="collapsible">
            <summary>{counted(history.length - MAX_HISTORY_SHOWN, "earlier change")}</summary>
            <HistoryList entries={history.slice(MAX_HISTORY_SHOWN)} />
          </details>
        )}
      </Section>
    </>
  );
}

export function CasePage({ id }: { id: string }): JSX.Element {
  return (
    <RecordPage<Case>
      id={id}
      parent={RESEARCH_TABS.cases}
      apiPath="/cases"
      title={({ title }) => title}
      subtitle={({ severity, status, created_at }) => (
        <>
          {severity && <SeverityLabel severity={severity} />}
          <StateTag state={status} />
          <span>
            Opened <Time at={created_at} />
          </span>
        </>
      )}
      actions={(caseRecord) => <CaseButtons caseRecord={caseRecord} />}
    >
      {(caseRecord) => (
        <TwoColumns side={<CaseSidePanel caseRecord={caseRecord} />}>
          {caseRecord.summary && <p class="prose">{visibleLines(caseRecord.summary)}</p>}
          <CaseFindings caseRecord={caseRecord} />
          <CaseHypotheses caseRecord={caseRecord} />
          <CaseEvidence caseRecord={caseRecord} />
          <CaseActions caseRecord={caseRecord} />
          <CaseNotes caseRecord={caseRecord} />
        </TwoColumns>
      )}
    </RecordPage>
  );
}

import type { JSX } from "preact";
import { defang } from "../../../../base/text/defang.ts";
import { visible } from "../../../../base/text/visible.ts";
import type { Case, CaseStatus } from "../../../../contracts/mod.ts";
import { describeCaseChange } from "../../../../response/cases/describe-change.ts";
import { pageOf } from "../data/location.ts";
import { read, write } from "../data/request.ts";
import { Ask, Field } from "../ui/controls.tsx";
import { Facts, Section, Split } from "../ui/layout.tsx";
import { Link, ObjectLink } from "../ui/link.tsx";
import { count, Severity, State, Time } from "../ui/marks.tsx";
import { toast } from "../ui/toasts.tsx";
import { Deeds, visibleLines } from "../work/parts.tsx";
import { RecordPage } from "../work/record-page.tsx";
import type { OfCase } from "./case-change.tsx";
import { Actions, Indicators, Members, Notes, Tasks } from "./case-parts.tsx";
import { Evidence, Hypotheses } from "./case-reasoning.tsx";
import { LISTS } from "./frame.tsx";

const VERBS: Record<CaseStatus, string> = {
  open: "Open",
  investigating: "Investigate",
  confirmed: "Confirm",
  dismissed: "Dismiss",
  closed: "Close",
};
const DEEDS_SHOWN = 6;
const DOWNLOAD_KEPT_MS = 60_000;

async function downloadReport(id: string): Promise<void> {
  const { markdown } = await read<{ markdown: string }>(`/cases/${id}/report`);
  const href = URL.createObjectURL(new Blob([markdown], { type: "text/markdown" }));
  Object.assign(document.createElement("a"), { href, download: `${id}.md` }).click();
  setTimeout(() => URL.revokeObjectURL(href), DOWNLOAD_KEPT_MS);
}

function Controls({ of }: OfCase): JSX.Element {
  const change = (body: object, done: string): Promise<string> =>
    write("PATCH", `/cases/${of.id}`, body).then(() => done);
  return (
    <>
      <button type="button" onClick={() => downloadReport(of.id).catch((error) => toast(error.message, "critical"))}>
        Download report
      </button>
      {of.status !== "closed" && (
        <Ask
          label="Assign"
          title="Assign this case"
          verb="Assign"
          submit={({ owner = null, team = null }) => change({ owner, team }, "Assigned")}
        >
          <Field name="owner" initial={of.owner} />
          <Field name="team" initial={of.team} />
        </Ask>
      )}
      {of.next_statuses.map((status) => (
        <Ask
          key={status}
          label={VERBS[status]}
          look={status === "dismissed" ? undefined : "primary"}
          title={`${VERBS[status]} this case`}
          verb={VERBS[status]}
          submit={() =>
            change({ status }, `The case is now ${status === "investigating" ? "under investigation" : status}`)
          }
        >
          <p>
            A case never returns to an earlier status, and its status does not triage its findings.
            {status === "closed" && " Once closed, it takes only notes and changes to its tasks."}
          </p>
        </Ask>
      ))}
    </>
  );
}

function About({ of }: OfCase): JSX.Element {
  const deeds = of.history.toReversed().map((change) => ({ ...change, did: defang(describeCaseChange(change)) }));
  return (
    <>
      <Facts
        facts={{
          Owner: visible(of.owner ?? "Nobody"),
          Team: of.team && visible(of.team),
          Candidate: of.candidate && <Link to={pageOf.candidate(of.candidate)}>{of.candidate}</Link>,
          Object: <ObjectLink id={`case:svc:${of.id}`} name={of.id} />,
        }}
      />
      <Tasks of={of} />
      <Indicators of={of} />
      <Section title="History">
        <Deeds deeds={deeds.slice(0, DEEDS_SHOWN)} />
        {deeds.length > DEEDS_SHOWN && (
          <details class="fold">
            <summary>{count(deeds.length - DEEDS_SHOWN, "earlier change")}</summary>
            <Deeds deeds={deeds.slice(DEEDS_SHOWN)} />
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
      parent={LISTS.cases}
      under="/cases"
      title={({ title }) => title}
      about={({ severity, status, created_at }) => (
        <>
          {severity && <Severity of={severity} />}
          <State of={status} />
          <span>
            Opened <Time at={created_at} />
          </span>
        </>
      )}
      actions={(of) => <Controls of={of} />}
    >
      {(of) => (
        <Split side={<About of={of} />}>
          {of.summary && <p class="prose">{visibleLines(of.summary)}</p>}
          <Members of={of} />
          <Hypotheses of={of} />
          <Evidence of={of} />
          <Actions of={of} />
          <Notes of={of} />
        </Split>
      )}
    </RecordPage>
  );
}

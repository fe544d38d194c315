import type { JSX } from "preact";
import { visible } from "../../../../base/text/visible.ts";
import type { ModelResult } from "../../../../contracts/mod.ts";
import { pageOf, useQuery } from "../data/location.ts";
import { useIsEdge } from "../data/session.ts";
import { Facts, Page, Section, Split } from "../ui/layout.tsx";
import { Link, ObjectLink } from "../ui/link.tsx";
import { count, Tag, Time } from "../ui/marks.tsx";
import { CoreOnly, Empty, Notice } from "../ui/states.tsx";
import type { Column } from "../ui/table.tsx";
import { Sentences } from "../work/parts.tsx";
import { RecordPage } from "../work/record-page.tsx";
import { Citation, Claims } from "./claims.tsx";
import { LISTS, ResearchList } from "./frame.tsx";

const COLUMNS: Column<ModelResult>[] = [
  {
    name: "About",
    kind: "main",
    cell: ({ id, entity_id, facts, inferences, unsupported_claims: { length: unsupported } }) => (
      <>
        <Link to={pageOf.modelResult(id)}>{visible(entity_id)}</Link>
        <div class="row muted">
          {count(facts.length, "fact")} · {count(inferences.length, "inference")}
          {unsupported > 0 && <Tag tone="critical">{unsupported} unsupported</Tag>}
        </div>
      </>
    ),
  },
  { name: "Model", kind: "minor", cell: ({ model }) => visible(model) },
  { name: "Asked", cell: ({ created_at }) => <Time at={created_at} /> },
];

export function ModelResultsPage(): JSX.Element {
  const [{ entity }] = useQuery();
  return (
    <ResearchList
      list="models"
      about="What a language model said, sorted by what supports it. It decides nothing."
      route="/model-results"
      where={{ entity }}
      columns={COLUMNS}
      onEdge={<CoreOnly what="Model results" />}
      empty={
        <Empty
          title={entity ? "No model has been asked about this" : "No model has been asked"}
          run="secops model explain ID"
        >
          A model is optional, and nothing is sent to one until you ask.
        </Empty>
      }
    />
  );
}

function About({ result }: { result: ModelResult }): JSX.Element {
  const { entity_id, confidence, evidence_references: references } = result;
  const lists = Object.entries({ "Missing evidence": result.missing_evidence, Limitations: result.limitations });
  return (
    <>
      <Facts
        facts={{
          About: <ObjectLink id={entity_id} />,
          Confidence: confidence === null ? "Not given" : `${Math.round(confidence * 100)}%, by its own account`,
          "Asked by": visible(result.actor),
          "Context hash": <code>{result.context_hash}</code>,
          ID: result.id,
        }}
      />
      {lists.map(
        ([title, sentences]) =>
          sentences.length > 0 && (
            <Section key={title} title={title} aside="Not checked">
              <Sentences of={sentences} />
            </Section>
          ),
      )}
      {references.length > 0 && (
        <Section title="Evidence that it used">
          <div class="row citations">
            {references.map((text) => (
              <Citation key={text} text={text} subject={entity_id} />
            ))}
          </div>
        </Section>
      )}
    </>
  );
}

function Answer({ result }: { result: ModelResult }): JSX.Element {
  const { entity_id: subject, facts, inferences, contradictions, unsupported_claims: unsupported } = result;
  return (
    <Split side={<About result={result} />}>
      <Notice>
        A model wrote this. What it cites was checked against the records it was given; its meaning was not.
      </Notice>
      <Claims title="Facts" meaning="It says that a record states these" tone="good" claims={facts} subject={subject} />
      <Claims title="Inferences" meaning="Its own conclusions" tone="medium" claims={inferences} subject={subject} />
      {contradictions.length > 0 && (
        <Claims
          title="Contradictions"
          meaning="Where it saw records disagree"
          tone="high"
          claims={contradictions}
          subject={subject}
        />
      )}
      <Claims
        title="Unsupported claims"
        meaning="Do not rely on these"
        tone="critical"
        claims={unsupported}
        subject={subject}
      />
    </Split>
  );
}

export function ModelResultPage({ id }: { id: string }): JSX.Element {
  if (useIsEdge()) {
    return (
      <Page title={visible(id)} parent={LISTS.models}>
        <CoreOnly what="Model results" />
      </Page>
    );
  }
  return (
    <RecordPage<ModelResult>
      id={id}
      parent={LISTS.models}
      under="/model-results"
      title={({ entity_id }) => `About ${entity_id}`}
      about={({ model, created_at }) => (
        <span>
          {visible(model)} · asked <Time at={created_at} />
        </span>
      )}
    >
      {(result) => <Answer result={result} />}
    </RecordPage>
  );
}

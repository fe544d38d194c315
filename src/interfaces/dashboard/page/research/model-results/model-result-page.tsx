import type { JSX } from "preact";
import { visible } from "../../../../../base/text/visible.ts";
import type { ModelResult } from "../../../../../contracts/mod.ts";
import { useIsEdge } from "../../data/session.ts";
import { CoreOnly } from "../../ui/empty-state.tsx";
import { Page, Section, TwoColumns } from "../../ui/layout.tsx";
import { ObjectLink } from "../../ui/link.tsx";
import { TextList } from "../../ui/lists.tsx";
import { Notice } from "../../ui/notice.tsx";
import { PropertyList } from "../../ui/property-list.tsx";
import { RecordPage } from "../../ui/record-page.tsx";
import { Time } from "../../ui/time.tsx";
import { RESEARCH_TABS } from "../research-list-page.tsx";
import { Citation, Claims } from "./claims.tsx";

function ModelResultSidePanel({ result }: { result: ModelResult }): JSX.Element {
  const { entity_id, confidence, evidence_references: references } = result;
  const lists = Object.entries({ "Missing evidence": result.missing_evidence, Limitations: result.limitations });
  return (
    <>
      <PropertyList
        properties={{
          Subject: <ObjectLink id={entity_id} />,
          Confidence: confidence === null ? "Not given" : `${Math.round(confidence * 100)}%, as estimated by the model`,
          "Requested by": visible(result.actor),
          "Context hash": <code>{result.context_hash}</code>,
          ID: result.id,
        }}
      />
      {lists.map(
        ([title, sentences]) =>
          sentences.length > 0 && (
            <Section key={title} title={title} aside="Not verified">
              <TextList items={sentences} />
            </Section>
          ),
      )}
      {references.length > 0 && (
        <Section title="Evidence the model used">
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

function ModelResultBody({ result }: { result: ModelResult }): JSX.Element {
  const { entity_id: subject, facts, inferences, contradictions, unsupported_claims: unsupported } = result;
  return (
    <TwoColumns side={<ModelResultSidePanel result={result} />}>
      <Notice>
        A language model wrote this. Its citations were checked against the records that it was given, but its
        statements were not checked for accuracy.
      </Notice>
      <Claims
        title="Facts"
        description="The model says that these come directly from a record"
        tone="good"
        claims={facts}
        subject={subject}
      />
      <Claims
        title="Inferences"
        description="The model's own conclusions"
        tone="medium"
        claims={inferences}
        subject={subject}
      />
      {contradictions.length > 0 && (
        <Claims
          title="Contradictions"
          description="Where the model found that records disagree"
          tone="high"
          claims={contradictions}
          subject={subject}
        />
      )}
      <Claims
        title="Unsupported claims"
        description="Do not rely on these"
        tone="critical"
        claims={unsupported}
        subject={subject}
      />
    </TwoColumns>
  );
}

export function ModelResultPage({ id }: { id: string }): JSX.Element {
  if (useIsEdge()) {
    return (
      <Page title={visible(id)} parent={RESEARCH_TABS.models}>
        <CoreOnly noun="Model results" />
      </Page>
    );
  }
  return (
    <RecordPage<ModelResult>
      id={id}
      parent={RESEARCH_TABS.models}
      apiPath="/model-results"
      title={({ entity_id }) => `Explanation of ${entity_id}`}
      subtitle={({ model, created_at }) => (
        <span>
          {visible(model)} · requested <Time at={created_at} />
        </span>
      )}
    >
      {(result) => <ModelResultBody result={result} />}
    </RecordPage>
  );
}

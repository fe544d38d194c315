import type { JSX } from "preact";
import { counted } from "../../../../../base/text/counted.ts";
import { visible } from "../../../../../base/text/visible.ts";
import type { ModelResult } from "../../../../../contracts/mod.ts";
import { pageUrl } from "../../data/page-urls.ts";
import { useQuery } from "../../data/url.ts";
import { CoreOnly, EmptyState } from "../../ui/empty-state.tsx";
import { Link } from "../../ui/link.tsx";
import type { Column } from "../../ui/table.tsx";
import { Tag } from "../../ui/tags.tsx";
import { Time } from "../../ui/time.tsx";
import { ResearchListPage } from "../research-list-page.tsx";

const COLUMNS: Column<ModelResult>[] = [
  {
    name: "Subject",
    kind: "main",
    cell: ({ id, entity_id, facts, inferences, unsupported_claims: { length: unsupported } }) => (
      <>
        <Link to={pageUrl.modelResult(id)}>{visible(entity_id)}</Link>
        <div class="row muted">
          {counted(facts.length, "fact")} · {counted(inferences.length, "inference")}
          {unsupported > 0 && <Tag tone="critical">{unsupported} unsupported</Tag>}
        </div>
      </>
    ),
  },
  { name: "Model", kind: "minor", cell: ({ model }) => visible(model) },
  { name: "Requested", cell: ({ created_at }) => <Time at={created_at} /> },
];

export function ModelResultsPage(): JSX.Element {
  const [{ entity }] = useQuery();
  return (
    <ResearchListPage
      tab="models"
      subtitle="Explanations from a language model, which are advice only and never change anything"
      apiPath="/model-results"
      query={{ entity }}
      columns={COLUMNS}
      hosted={<CoreOnly noun="Model results" />}
      empty={
        <EmptyState
          title={entity ? "No model results for this object" : "No model results yet"}
          command="secops model explain ID"
        >
          Using a language model is optional. Nothing is sent to one until you ask for an explanation.
        </EmptyState>
      }
    />
  );
}

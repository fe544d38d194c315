import type { JSX } from "preact";
import { visible } from "../../../../../base/text/visible.ts";
import type { CaseSummary, Finding, Remediation } from "../../../../../contracts/mod.ts";
import { pageUrl } from "../../data/page-urls.ts";
import { useResource } from "../../data/use-resource.ts";
import { humanize } from "../../ui/format.ts";
import { Section } from "../../ui/layout.tsx";
import { Link } from "../../ui/link.tsx";
import { StateTag } from "../../ui/tags.tsx";

/** The cases and actions that the finding is part of. */
export function CasesAndActions({ finding: { id } }: { finding: Finding }): JSX.Element | null {
  const cases = useResource<{ items: CaseSummary[] }>(`/cases?finding=${id}`).data?.items ?? [];
  const actions = useResource<{ items: Remediation[] }>(`/actions?finding=${id}`).data?.items ?? [];
  if (cases.length + actions.length === 0) return null;
  return (
    <Section title="Cases and actions">
      {cases.map(({ id, title, status }) => (
        <p key={id}>
          <Link to={pageUrl.case(id)}>{visible(title)}</Link> <StateTag state={status} />
        </p>
      ))}
      {actions.map(({ id, kind, state }) => (
        <p key={id}>
          <Link to={pageUrl.action(id)}>{humanize(kind)}</Link> <StateTag state={state} />
        </p>
      ))}
    </Section>
  );
}

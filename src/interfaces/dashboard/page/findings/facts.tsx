import type { JSX } from "preact";
import { tacticsOf } from "../../../../base/mitre-tactics.ts";
import { visible } from "../../../../base/text/visible.ts";
import type { Neighbors } from "../../../../contracts/mod.ts";
import { pageOf, withQuery } from "../data/location.ts";
import { useResource } from "../data/resource.ts";
import { Facts, Section } from "../ui/layout.tsx";
import { Link, ObjectLink } from "../ui/link.tsx";
import { Time, words } from "../ui/marks.tsx";
import { entityOf, type Listed } from "./terms.ts";

function links(values: string[], to: (value: string) => string, label = visible): JSX.Element[] | undefined {
  if (values.length === 0) return undefined;
  return values.map((value) => (
    <div key={value}>
      <Link to={to(value)}>{label(value)}</Link>
    </div>
  ));
}

/** The finding's neighbour of one type, once the ontology has it. */
function useNeighbor(entity: string, type: string): Neighbors["nodes"][number] | undefined {
  const { data } = useResource<Neighbors>(`/ontology/entities/${encodeURIComponent(entity)}/neighbors?type=${type}`);
  return data?.nodes.find((node) => node.type === type);
}

export function FindingFacts({ finding }: { finding: Listed }): JSX.Element {
  const { session, session_key, mitre, package: named, advisories = [] } = finding;
  const entity = entityOf(finding.id);
  const [machine, run] = [useNeighbor(entity, "asset"), useNeighbor(entity, "automation_run")];
  const sessionName = session && visible(session_key ?? session);
  const queue = (name: string) => (value: string) => withQuery("/findings", { show: "all", [name]: value });
  return (
    <Section title="Details">
      <Facts
        facts={{
          Machine: machine ? (
            <Link to={pageOf.asset(machine.id)}>{visible(finding.runner ?? machine.name ?? machine.id)}</Link>
          ) : (
            finding.runner
          ),
          Session: session && (
            <>
              {run ? <ObjectLink id={run.id} name={sessionName} /> : sessionName}
              {links([session], queue("session"), () => "Its other findings")}
            </>
          ),
          Runtime: visible(finding.runtime),
          Package: named && <ObjectLink id={named} name={visible(named.replace(/^pkg(?:ver)?:/, ""))} />,
          Advisories: links(advisories, pageOf.advisory),
          "First seen": <Time at={finding.first_seen} exact />,
          "Last seen": finding.last_seen !== finding.first_seen && <Time at={finding.last_seen} exact />,
          Rules: links(finding.rules, queue("rule")),
          Tactics: links(tacticsOf(mitre), queue("tactic"), words),
          Techniques: visible(mitre.join(", ")),
          Object: <ObjectLink id={entity} name="Lineage and risk" />,
        }}
      />
    </Section>
  );
}

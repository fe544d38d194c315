import type { JSX } from "preact";
import { tacticsOf } from "../../../../../base/mitre-tactics.ts";
import { visible } from "../../../../../base/text/visible.ts";
import type { Neighbors } from "../../../../../contracts/mod.ts";
import { useAgentSessions } from "../../data/agent-sessions.ts";
import { entityPath } from "../../data/api.ts";
import { pageUrl } from "../../data/page-urls.ts";
import { withQuery } from "../../data/url.ts";
import { useResource } from "../../data/use-resource.ts";
import { humanize } from "../../ui/format.ts";
import { Section } from "../../ui/layout.tsx";
import { Link, ObjectLink } from "../../ui/link.tsx";
import { PropertyList } from "../../ui/property-list.tsx";
import { SessionLink } from "../../ui/session-link.tsx";
import { Time } from "../../ui/time.tsx";
import { type ListedFinding, toFindingEntityId } from "../listed-finding.ts";

function linkList(values: string[], to: (value: string) => string, label = visible): JSX.Element[] | undefined {
  if (values.length === 0) return undefined;
  return values.map((value) => (
    <div key={value}>
      <Link to={to(value)}>{label(value)}</Link>
    </div>
  ));
}

/** The finding's related entity of one type. Undefined until the ontology has it. */
function useNeighbor(entity: string, type: string): Neighbors["nodes"][number] | undefined {
  const { data } = useResource<Neighbors>(withQuery(entityPath(entity, "/neighbors"), { type }));
  return data?.nodes.find((node) => node.type === type);
}

export function FindingProperties({ finding }: { finding: ListedFinding }): JSX.Element {
  const { session, session_key, mitre, package: packageId, advisories = [] } = finding;
  const entity = toFindingEntityId(finding.id);
  const [machine, run] = [useNeighbor(entity, "asset"), useNeighbor(entity, "automation_run")];
  const sessionName = session && visible(session_key ?? session);
  const known = useAgentSessions([session]).get(session ?? "");
  const queueUrlFor = (name: string) => (value: string) => withQuery("/findings", { show: "all", [name]: value });
  return (
    <Section title="Details">
      <PropertyList
        properties={{
          Machine: machine ? (
            <Link to={pageUrl.asset(machine.id)}>{visible(finding.runner ?? machine.name ?? machine.id)}</Link>
          ) : (
            finding.runner
          ),
          Session: session && (
            <>
              {known ? (
                <SessionLink id={session} session={known} />
              ) : run ? (
                <ObjectLink id={run.id} name={sessionName} />
              ) : (
                sessionName
              )}
              {linkList([session], queueUrlFor("session"), () => "All findings in this session")}
            </>
          ),
          Runtime: visible(finding.runtime),
          Project: visible(known?.project ?? ""),
          Model: visible(known?.model ?? ""),
          Mode: visible(known?.permission_mode ?? ""),
          Package: packageId && <ObjectLink id={packageId} name={visible(packageId.replace(/^pkg(?:ver)?:/, ""))} />,
          Advisories: linkList(advisories, pageUrl.advisory),
          "First seen": <Time at={finding.first_seen} exact />,
          "Last seen": finding.last_seen !== finding.first_seen && <Time at={finding.last_seen} exact />,
          Rules: linkList(finding.rules, queueUrlFor("rule")),
          Tactics: linkList(tacticsOf(mitre), queueUrlFor("tactic"), humanize),
          Techniques: visible(mitre.join(", ")),
          Object: <ObjectLink id={entity} name="Lineage and risk" />,
        }}
      />
    </Section>
  );
}

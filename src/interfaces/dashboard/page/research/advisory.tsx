import type { JSX } from "preact";
import { visible } from "../../../../base/text/visible.ts";
import type { AdvisoryDetail, EntityView } from "../../../../contracts/mod.ts";
import { pageOf } from "../data/location.ts";
import { useResource } from "../data/resource.ts";
import { Facts, Figures, Section, Split } from "../ui/layout.tsx";
import { Link, ObjectLink } from "../ui/link.tsx";
import { count, Severity, Time } from "../ui/marks.tsx";
import { Loaded, Notice } from "../ui/states.tsx";
import { Entries, Sentences, visibleLines } from "../work/parts.tsx";
import { RecordPage } from "../work/record-page.tsx";
import { epssText, Flags } from "./advisories.tsx";
import { LISTS } from "./frame.tsx";

type Range = AdvisoryDetail["affected"][number]["ranges"][number];

const VERSIONS_SHOWN = 12;
const BOUNDS: Record<string, string> = {
  introduced: "from",
  fixed: "fixed in",
  last_affected: "up to and including",
  limit: "below",
};

function rangeText({ type, events }: Range): string {
  const bounds = events.flatMap((event) => Object.entries(event));
  const said = bounds.map(([kind, at]) => `${BOUNDS[kind] ?? kind} ${at === "0" ? "the first" : at}`);
  const isOpen = bounds.filter(([kind]) => kind === "introduced").length * 2 > bounds.length;
  return `${type === "GIT" ? "Commits" : "Versions"} ${said.join(", ")}${isOpen ? ", with no fix" : ""}`;
}

function Versions({ of }: { of: string[] }): JSX.Element | null {
  if (of.length === 0) return null;
  return (
    <details open={of.length <= VERSIONS_SHOWN}>
      <summary class="muted">{count(of.length, "listed version")}</summary>
      <code>{visible(of.join(", "))}</code>
    </details>
  );
}

/** Only an advisory that has matched is in the ontology. */
function Ours({ id }: { id: string }): JSX.Element {
  const view = useResource<EntityView>(`/ontology/entities/${encodeURIComponent(`advisory:osv:${id.toUpperCase()}`)}`);
  const none = "It has matched none of our versions for certain. A match that is only possible is among the findings.";
  return (
    <Section
      title="What it touches here"
      aside={view.data && <ObjectLink id={view.data.entity.id} name="Lineage and risk" />}
    >
      {view.error?.status === 404 ? (
        <p class="muted">{none}</p>
      ) : (
        <Loaded from={view}>
          {({ related }) => (
            <Entries of={related.filter(({ entity }) => entity.type === "package_version")} empty={none}>
              {({ entity, relationship }) => (
                <div class="entry">
                  <ObjectLink id={entity.id} name={visible(entity.name)} />
                  <span class="muted">{fixText(relationship.properties.fixed)}</span>
                </div>
              )}
            </Entries>
          )}
        </Loaded>
      )}
    </Section>
  );
}

function fixText(fixed: unknown): string {
  return Array.isArray(fixed) && fixed.length > 0 ? visible(`Fixed in ${fixed.join(", ")}`) : "No fix is known";
}

function About({ advisory }: { advisory: AdvisoryDetail }): JSX.Element {
  const { id, group, vectors, references } = advisory;
  const aliases = [...new Set([...group.ids, ...advisory.aliases, ...group.cves])].filter((alias) => alias !== id);
  const named = aliases.map((alias) => (
    <div key={alias}>
      {group.ids.includes(alias) ? <Link to={pageOf.advisory(alias)}>{visible(alias)}</Link> : visible(alias)}
    </div>
  ));
  return (
    <>
      <Facts
        facts={{
          Aliases: named.length > 0 && named,
          Related: visible(advisory.related.join(", ")),
          Vector: vectors.length > 0 && <code>{visible(vectors.join(" "))}</code>,
          Published: advisory.published && <Time at={advisory.published} exact />,
          Modified: <Time at={advisory.modified} exact />,
          Withdrawn: advisory.withdrawn && <Time at={advisory.withdrawn} exact />,
        }}
      />
      {references.length > 0 && (
        <Section title="References">
          <Sentences of={references} />
        </Section>
      )}
    </>
  );
}

function Story({ advisory }: { advisory: AdvisoryDetail }): JSX.Element {
  const { id, group, kev, epss, details } = advisory;
  return (
    <Split side={<About advisory={advisory} />}>
      <Figures
        figures={{
          CVSS: advisory.cvss ?? group.cvss ?? "Unscored",
          "Known exploited": kev === null ? "KEV not imported" : kev ? "Yes" : "Not listed",
          "EPSS, next 30 days": epssText(epss),
        }}
      />
      {advisory.kev_entries.map(({ cve, added, due, ransomware }) => (
        <Notice key={cve} tone="critical">
          CISA lists {cve} as exploited{added && ` since ${added.slice(0, 10)}`}
          {ransomware && ", also by ransomware"}.{due && ` Its deadline for a fix is ${due.slice(0, 10)}.`}
        </Notice>
      ))}
      <Ours id={id} />
      <Section title="Affected packages">
        <Entries of={advisory.affected} empty="It names no package.">
          {({ ecosystem, name, release, ranges, versions }) => (
            <>
              <p>
                <strong>{visible(name)}</strong> <span class="muted">{visible(`${ecosystem} ${release ?? ""}`)}</span>
              </p>
              {ranges.map((range, index) => (
                <p key={index}>{visible(rangeText(range))}</p>
              ))}
              <Versions of={versions} />
            </>
          )}
        </Entries>
      </Section>
      {details && (
        <Section title="Details">
          <p class="prose">{visibleLines(details)}</p>
        </Section>
      )}
    </Split>
  );
}

export function AdvisoryPage({ id }: { id: string }): JSX.Element {
  return (
    <RecordPage<AdvisoryDetail>
      id={id}
      parent={LISTS.advisories}
      under="/advisories"
      title={(advisory) => advisory.summary ?? advisory.id}
      about={(advisory) => (
        <>
          <Severity of={advisory.severity ?? advisory.group.severity ?? "unrated"} />
          <Flags of={advisory} />
          {visible(advisory.id)}
        </>
      )}
    >
      {(advisory) => <Story advisory={advisory} />}
    </RecordPage>
  );
}

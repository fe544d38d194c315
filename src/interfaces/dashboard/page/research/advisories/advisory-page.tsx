import type { JSX } from "preact";
import { counted } from "../../../../../base/text/counted.ts";
import { visible } from "../../../../../base/text/visible.ts";
import type { AdvisoryDetail } from "../../../../../contracts/mod.ts";
import { pageUrl } from "../../data/page-urls.ts";
import { visibleLines } from "../../ui/format.ts";
import { Section, TwoColumns } from "../../ui/layout.tsx";
import { Link, ObjectLink } from "../../ui/link.tsx";
import { ItemList, TextList } from "../../ui/lists.tsx";
import { Notice } from "../../ui/notice.tsx";
import { PropertyList, StatCards } from "../../ui/property-list.tsx";
import { RecordPage } from "../../ui/record-page.tsx";
import { SeverityLabel } from "../../ui/tags.tsx";
import { Time } from "../../ui/time.tsx";
import { RESEARCH_TABS } from "../research-list-page.tsx";
import { AdvisoryTags, formatEpss } from "./advisory-labels.tsx";

type VersionRange = AdvisoryDetail["affected"][number]["ranges"][number];

const MAX_VERSIONS_EXPANDED = 12;
const RANGE_EVENT_LABELS: Record<string, string> = {
  introduced: "from",
  fixed: "fixed in",
  last_affected: "up to and including",
  limit: "below",
};

function formatRange({ type, events }: VersionRange): string {
  const bounds = events.flatMap((event) => Object.entries(event));
  const parts = bounds.map(
    ([kind, version]) => `${RANGE_EVENT_LABELS[kind] ?? kind} ${version === "0" ? "the beginning" : version}`,
  );
  const hasNoFix = bounds.filter(([kind]) => kind === "introduced").length * 2 > bounds.length;
  return `${type === "GIT" ? "Commits" : "Versions"} ${parts.join(", ")}${hasNoFix ? ", with no fix" : ""}`;
}

function Versions({ versions }: { versions: string[] }): JSX.Element | null {
  if (versions.length === 0) return null;
  return (
    <details open={versions.length <= MAX_VERSIONS_EXPANDED}>
      <summary class="muted">{counted(versions.length, "listed version")}</summary>
      <code>{visible(versions.join(", "))}</code>
    </details>
  );
}

/** Covers the whole alias group. Only a record that has itself matched is in the ontology, and so has a lineage. */
function AffectedVersionsInUse({ advisory }: { advisory: AdvisoryDetail }): JSX.Element {
  const { id, matched_versions: versions } = advisory;
  const matched = versions.flatMap(({ advisories }) => advisories);
  const traced = matched.includes(id) ? id : matched[0];
  return (
    <Section
      title="Your affected versions"
      aside={traced && <ObjectLink id={`advisory:osv:${traced.toUpperCase()}`} name="Lineage and risk" />}
    >
      <ItemList
        items={versions}
        empty="None of your package versions is confirmed to be affected. Possible but unconfirmed matches are listed under Findings, and files that were not read on each asset's page."
      >
        {(found) => (
          <div class="item-row">
            <ObjectLink id={found.id} name={visible(found.version ? `${found.name}@${found.version}` : found.name)} />
            <span class="muted">
              {formatFixedVersions(found.fixed)}
              {!found.advisories.includes(id) && visible(`, according to ${found.advisories.join(", ")}`)}
            </span>
          </div>
        )}
      </ItemList>
    </Section>
  );
}

function formatFixedVersions(fixed: string[]): string {
  return fixed.length > 0 ? visible(`Fixed in ${fixed.join(", ")}`) : "No fix is known";
}

function AdvisorySidePanel({ advisory }: { advisory: AdvisoryDetail }): JSX.Element {
  const { id, group, vectors, references } = advisory;
  const aliases = [...new Set([...group.ids, ...advisory.aliases, ...group.cves])].filter((alias) => alias !== id);
  const aliasLinks = aliases.map((alias) => (
    <div key={alias}>
      {group.ids.includes(alias) ? <Link to={pageUrl.advisory(alias)}>{visible(alias)}</Link> : visible(alias)}
    </div>
  ));
  return (
    <>
      <PropertyList
        properties={{
          Aliases: aliasLinks.length > 0 && aliasLinks,
          Related: visible(advisory.related.join(", ")),
          "CVSS vector": vectors.length > 0 && <code>{visible(vectors.join(" "))}</code>,
          Published: advisory.published && <Time at={advisory.published} exact />,
          Modified: <Time at={advisory.modified} exact />,
          Withdrawn: advisory.withdrawn && <Time at={advisory.withdrawn} exact />,
        }}
      />
      {references.length > 0 && (
        <Section title="References">
          <TextList items={references} />
        </Section>
      )}
    </>
  );
}

function AdvisoryBody({ advisory }: { advisory: AdvisoryDetail }): JSX.Element {
  const { group, kev, epss, details } = advisory;
  return (
    <TwoColumns side={<AdvisorySidePanel advisory={advisory} />}>
      <StatCards
        stats={{
          CVSS: advisory.cvss ?? group.cvss ?? "Not scored",
          "Known exploited": kev === null ? "KEV not imported" : kev ? "Yes" : "Not listed",
          "EPSS, next 30 days": formatEpss(epss),
        }}
      />
      {advisory.kev_entries.map(({ cve, added, due, ransomware }) => (
        <Notice key={cve} tone="critical">
          CISA lists {cve} as exploited{added && ` since ${added.slice(0, 10)}`}
          {ransomware && ", including by ransomware"}.{due && ` CISA's deadline for fixing it is ${due.slice(0, 10)}.`}
        </Notice>
      ))}
      <AffectedVersionsInUse advisory={advisory} />
      <Section title="Affected packages">
        <ItemList items={advisory.affected} empty="This advisory lists no packages.">
          {({ ecosystem, name, release, ranges, versions }) => (
            <>
              <p>
                <strong>{visible(name)}</strong> <span class="muted">{visible(`${ecosystem} ${release ?? ""}`)}</span>
              </p>
              {ranges.map((range, index) => (
                <p key={index}>{visible(formatRange(range))}</p>
              ))}
              <Versions versions={versions} />
            </>
          )}
        </ItemList>
      </Section>
      {details && (
        <Section title="Details">
          <p class="prose">{visibleLines(details)}</p>
        </Section>
      )}
    </TwoColumns>
  );
}

export function AdvisoryPage({ id }: { id: string }): JSX.Element {
  return (
    <RecordPage<AdvisoryDetail>
      id={id}
      parent={RESEARCH_TABS.advisories}
      apiPath="/advisories"
      title={(advisory) => advisory.summary ?? advisory.id}
      subtitle={(advisory) => (
        <>
          <SeverityLabel severity={advisory.severity ?? advisory.group.severity ?? "unrated"} />
          <AdvisoryTags advisory={advisory} />
          {visible(advisory.id)}
        </>
      )}
    >
      {(advisory) => <AdvisoryBody advisory={advisory} />}
    </RecordPage>
  );
}

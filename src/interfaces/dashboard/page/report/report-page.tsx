import type { JSX } from "preact";
import { visible } from "../../../../base/text/visible.ts";
import type { PeriodReport } from "../../../../contracts/mod.ts";
import { type Query, useQuery, withQuery } from "../data/url.ts";
import { useDebounced } from "../data/use-debounced.ts";
import { useResource } from "../data/use-resource.ts";
import { formatNumber } from "../ui/format.ts";
import { Page, Section } from "../ui/layout.tsx";
import { DocumentLink, Link } from "../ui/link.tsx";
import { TextList } from "../ui/lists.tsx";
import { Loaded } from "../ui/loaded.tsx";
import { PeriodFilter } from "../ui/period.tsx";
import { StatCards } from "../ui/property-list.tsx";
import { formatUtc } from "../ui/time.tsx";

const DEFAULT_SINCE = "7d";

function ReportPreview({ report }: { report: PeriodReport }): JSX.Element {
  const { since, until, activity, findings, guard, secrets, hosts, packages, servers, not_covered } = report;
  const figure = (total: number, path: string, query: Query = {}): JSX.Element => (
    <Link to={withQuery(path, query)}>{formatNumber(total)}</Link>
  );
  const period = { since, until };
  const onlyNew = { ...period, new: "true" };
  return (
    <>
      <Section title="What it holds" aside={`${formatUtc(since).slice(0, 16)} to ${formatUtc(until).slice(0, 16)} UTC`}>
        <StatCards
          stats={{
            Sessions: figure(activity.sessions, "/activity/sessions", period),
            Calls: figure(activity.tool_calls, "/activity", period),
            Findings: figure(findings.total, "/findings", { ...period, show: "all" }),
            "Blocked calls": figure(guard.blocked, "/activity", { ...period, guard: "blocked" }),
          }}
        />
        <StatCards
          stats={{
            "Keys to rotate": figure(secrets.to_rotate, "/secrets"),
            "New hosts": figure(hosts.total_new, "/activity/hosts", onlyNew),
            "New packages": figure(packages.total_new, "/activity/packages", onlyNew),
            "New MCP servers": figure(servers.total_new, "/agents"),
          }}
        />
      </Section>
      {not_covered.length > 0 && (
        <Section title="What it does not cover">
          <TextList items={not_covered.map(({ message }) => message)} />
        </Section>
      )}
    </>
  );
}

export function ReportPage(): JSX.Element {
  const [{ since, until }] = useQuery();
  const period = { since, until };
  const report = useResource<PeriodReport>(useDebounced(withQuery("/report", period)), { refreshMs: 60_000 });
  const path = (format: string): string => withQuery("/report", { ...period, format });
  const flags = Object.entries(period).flatMap(([name, value]) => (value ? ` --${name} ${value}` : []));
  const actions = !report.error && (
    <>
      <DocumentLink path={path("markdown")} download>
        Download Markdown
      </DocumentLink>
      <DocumentLink path={path("html")} download>
        Download HTML
      </DocumentLink>
      <DocumentLink path={path("html")} primary>
        Open the report
      </DocumentLink>
    </>
  );
  return (
    <Page title="Report" subtitle="One self-contained page on a period, fit to hand to a manager" actions={actions}>
      <PeriodFilter defaultSince={DEFAULT_SINCE} />
      <Loaded resource={report}>{(data) => <ReportPreview report={data} />}</Loaded>
      {report.data && (
        <p class="muted small">
          In a terminal: <code>{visible(`secops report${flags.join("")} --format html --out report.html`)}</code>
        </p>
      )}
    </Page>
  );
}

/** Banners above every page: the server is down, the user is signed out, or machines are not reporting. */
import type { JSX } from "preact";
import { useEffect } from "preact/hooks";
import { counted } from "../../../../base/text/counted.ts";
import type { ControlStatus } from "../../../../contracts/mod.ts";
import { apiGet, connection, refreshAll } from "../data/api.ts";
import { session, useIsEdge } from "../data/session.ts";
import { useResource } from "../data/use-resource.ts";
import { signInLinkCommand } from "../sign-in/sign-in-page.tsx";
import { TokensButton } from "../sign-in/token-fields.tsx";
import { formatNames } from "../ui/format.ts";
import { Link } from "../ui/link.tsx";
import { Notice } from "../ui/notice.tsx";
import { Time } from "../ui/time.tsx";
import { WarningsBanner } from "./warnings-banner.tsx";

const RECONNECT_INTERVAL_MS = { core: 2000, edge: 30_000 };
const MAX_NAMES = 3;

export function StatusBanners(): JSX.Element {
  const { state, lastGood } = connection.use();
  const isEdge = useIsEdge();
  return (
    <div class="status-banners">
      {state === "down" && <OutageBanner lastGood={lastGood} />}
      {state === "signed_out" && (
        <Notice tone="critical">
          <strong>Signed out.</strong> This page is no longer being updated.{" "}
          {isEdge ? (
            <TokensButton />
          ) : (
            <span>
              To get a new sign-in link, run <code>{signInLinkCommand()}</code>
            </span>
          )}
        </Notice>
      )}
      {isEdge ? <HostedViewBanner /> : <WarningsBanner />}
    </div>
  );
}

function OutageBanner({ lastGood }: { lastGood: number | undefined }): JSX.Element {
  useEffect(() => {
    const probe = (): unknown =>
      document.hidden ||
      apiGet("/ontology/search?limit=1").then(
        () => refreshAll(),
        () => undefined,
      );
    const timer = setInterval(probe, RECONNECT_INTERVAL_MS[session.get().server]);
    return () => clearInterval(timer);
  }, []);
  if (lastGood === undefined) {
    return (
      <Notice tone="critical">
        <strong>Unavailable.</strong> The server is down or failing, and no data has loaded yet. Retrying…
      </Notice>
    );
  }
  return (
    <Notice tone="medium">
      <strong>Degraded.</strong> The server is down or failing. Data was last loaded at <Time at={lastGood} exact />.
      Retrying…
    </Notice>
  );
}

function HostedViewBanner(): JSX.Element {
  const { data, error } = useResource<ControlStatus>("/control/status?limit=1");
  const isIncomplete = data
    ? data.runner_count === 0 || data.silent_count > 0 || Boolean(data.warned_count)
    : error !== undefined;
  return (
    <Notice tone={isIncomplete ? "medium" : "neutral"}>
      <strong>Hosted view.</strong> It shows summaries only; the full history stays on each machine.{" "}
      {data ? <ReportingSummary status={data} /> : error && "Could not check which machines are reporting."}
    </Notice>
  );
}

function ReportingSummary({ status }: { status: ControlStatus }): JSX.Element {
  const { runner_count, silent, silent_count, warnings = [], warned_count = 0, notices = [] } = status;
  if (runner_count === 0)
    return <strong>No machine has reported yet, so an empty page does not mean that all is well.</strong>;
  if (silent_count + warned_count === 0) {
    const noticed = [...new Set(notices.flatMap(({ runners }) => runners))];
    return (
      <span class="muted">
        {counted(runner_count, "machine")} reporting.{" "}
        {noticed.length > 0 && <Link to="/automation">See the notices about {formatNames(noticed, MAX_NAMES)}</Link>}
      </span>
    );
  }

  const warned = [...new Set(warnings.flatMap(({ runners }) => runners))];
  const machines = counted(runner_count, "machine");
  return (
    <Link to="/automation">
      {silent_count > 0 && (
        <>
          <strong>
            {silent_count} of {machines} {silent_count === 1 ? "has" : "have"} stopped reporting:
          </strong>{" "}
          {formatNames(silent, MAX_NAMES, silent_count)}
          {warned_count > 0 && ". "}
        </>
      )}
      {warned_count > 0 && (
        <>
          <strong>
            Findings may be missing from {warned_count} of {machines}:
          </strong>{" "}
          {formatNames(warned, MAX_NAMES, warned_count)}
        </>
      )}
    </Link>
  );
}

/** What holds for every view: that the server is not answering, or that the hosted picture has holes. */
import type { JSX } from "preact";
import { useEffect } from "preact/hooks";
import { visible } from "../../../../base/text/visible.ts";
import type { ControlStatus } from "../../../../contracts/mod.ts";
import { connection, read, writes } from "../data/request.ts";
import { useResource } from "../data/resource.ts";
import { useIsEdge } from "../data/session.ts";
import { Link } from "../ui/link.tsx";
import { count, Time } from "../ui/marks.tsx";
import { Notice } from "../ui/states.tsx";
import { linkCommand } from "./entrance.tsx";
import { TokensButton } from "./tokens.tsx";

const PROBE_MS = 2000;
const NAMED = 3;

export function Banners(): JSX.Element {
  const { state, lastGood } = connection.use();
  const isEdge = useIsEdge();
  return (
    <div class="shell-banners">
      {state === "down" && <Outage server={isEdge ? "edge" : "core"} lastGood={lastGood} />}
      {state === "signed_out" && (
        <Notice tone="critical">
          <strong>Signed out.</strong> What you see is no longer kept up to date.{" "}
          {isEdge ? (
            <TokensButton />
          ) : (
            <span>
              For a new link, run <code>{linkCommand()}</code>
            </span>
          )}
        </Notice>
      )}
      {isEdge && <Fleet />}
    </div>
  );
}

function Outage({ server, lastGood }: { server: string; lastGood: number | undefined }): JSX.Element {
  useEffect(() => {
    const probe = (): unknown =>
      document.hidden ||
      read("/ontology/search?limit=1").then(
        () => writes.set(writes.get() + 1),
        () => undefined,
      );
    const timer = setInterval(probe, PROBE_MS);
    return () => clearInterval(timer);
  }, []);
  if (lastGood === undefined) {
    return (
      <Notice tone="critical">
        <strong>Unavailable.</strong> The {server} has given no data yet. Trying again.
      </Notice>
    );
  }
  return (
    <Notice tone="medium">
      <strong>Degraded.</strong> The {server} is down or failing. The last good data is from{" "}
      <Time at={lastGood} exact />. Trying again.
    </Notice>
  );
}

function Fleet(): JSX.Element {
  const { data, error } = useResource<ControlStatus>("/control/status?limit=1");
  const hasHoles = data ? data.runner_count === 0 || data.silent_count > 0 : error !== undefined;
  return (
    <Notice tone={hasHoles ? "medium" : "quiet"}>
      <strong>Hosted view.</strong> A bounded projection: the whole history stays on each core.{" "}
      {data ? <Silence status={data} /> : error && "Whether the cores are reporting is not known."}
    </Notice>
  );
}

function Silence({ status: { runner_count, silent, silent_count } }: { status: ControlStatus }): JSX.Element {
  if (runner_count === 0) return <strong>No core has reported yet, so an empty view is not an all clear.</strong>;
  if (silent_count === 0) return <span class="muted">{count(runner_count, "core")} reporting.</span>;
  const others = silent_count > NAMED ? ` and ${silent_count - NAMED} more` : "";
  return (
    <Link to="/automation">
      <strong>
        {silent_count} of {count(runner_count, "core")} {silent_count === 1 ? "has" : "have"} gone silent:
      </strong>{" "}
      {silent.slice(0, NAMED).map(visible).join(", ") + others}
    </Link>
  );
}

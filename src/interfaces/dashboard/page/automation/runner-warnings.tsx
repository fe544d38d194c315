/** Why a machine's lack of findings does not mean that all is well. */
import type { JSX } from "preact";
import type { ControlStatus, RunnerStatus, RunnerWarning } from "../../../../contracts/mod.ts";
import { withQuery } from "../data/url.ts";
import { formatNames } from "../ui/format.ts";
import { Link } from "../ui/link.tsx";
import { Notice } from "../ui/notice.tsx";
import { Tag } from "../ui/tags.tsx";
import { Time } from "../ui/time.tsx";

const MAX_NAMES = 5;

const HEALTH = "secops health";
const OUTBOX = "secops runner outbox";
const COMMANDS: Partial<Record<RunnerWarning["code"], string>> = {
  nothing_checked: "secops doctor",
  history_missing: `${OUTBOX} --resend`,
  history_incomplete: OUTBOX,
  records_waiting: OUTBOX,
  records_refused: OUTBOX,
  cycle_incomplete: "secops runner history",
};

export function RunnerWarningTag({ runner: { warnings = [] } }: { runner: RunnerStatus }): JSX.Element | null {
  if (warnings.some(({ code }) => code === "nothing_checked")) return <Tag tone="critical">Checked nothing</Tag>;
  return warnings.length > 0 ? <Tag tone="medium">May be incomplete</Tag> : null;
}

export function RunnerWarnings({ runner }: { runner: RunnerStatus | undefined }): JSX.Element {
  return (
    <>
      {runner?.warnings?.map(({ code, message, since }) => (
        <Notice key={code} tone="medium">
          {message}{" "}
          {since && (
            <>
              First noticed <Time at={since} />.{" "}
            </>
          )}
          On the machine, run <code>{COMMANDS[code] ?? HEALTH}</code>.
        </Notice>
      ))}
    </>
  );
}

/** The warnings and notices of the whole fleet, each with the machines that have it. */
export function FleetWarnings({
  warnings = [],
  notices = [],
}: Pick<ControlStatus, "warnings" | "notices">): JSX.Element {
  return (
    <>
      {[...warnings, ...notices].map(({ code, message, runners, count }) => (
        <Notice key={code} tone="medium">
          <Link
            to={withQuery("/automation", { runner: count === 1 && code !== "cannot_report" ? runners[0] : undefined })}
          >
            {formatNames(runners, MAX_NAMES, count)}
          </Link>
          : {message}
        </Notice>
      ))}
    </>
  );
}

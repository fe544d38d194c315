/** What the report does not cover, as sentences. */

import { readNumber, type Store } from "../../../../db/mod.ts";
import { counted, HOUR_MS } from "../../../base/mod.ts";
import { cleanText } from "../../../base/redact/mod.ts";
import type { Agent, PeriodReport, ReportGap } from "../../../contracts/mod.ts";
import { agentName } from "../../../findings/mod.ts";
import { countUnsearchedSessions } from "../../../findings/secrets/mod.ts";
import { describeWithheldCalls, readCoverage } from "../../../scan/mod.ts";
import { describeWarning, readDetailedWarnings } from "../../../warnings/mod.ts";
import type { App } from "../../app.ts";
import { MAX_REPORT_AGE_HOURS } from "../../health/mod.ts";
import { formatDateAndTime, formatList } from "../words.ts";
import type { GuardState } from "./guard.ts";

const MAX_MESSAGE_LENGTH = 600;
const MAX_NAMED = 5;

type Figures = Omit<PeriodReport, "not_covered">;
type Gap = [code: string, message: string | false];

function periodGaps({ reach, since, until, generated_at, activity }: Figures): Gap[] {
  const { from, last_scan, pruned_calls } = reach;
  if (last_scan === null && from === null) return [["never_scanned", "No scan has read anything on this machine yet."]];
  const end = Math.min(Date.parse(until), Date.parse(generated_at));
  const isStale = last_scan !== null && end - Date.parse(last_scan) > MAX_REPORT_AGE_HOURS * HOUR_MS;
  const pruned = pruned_calls > 0 ? ` Retention has removed ${counted(pruned_calls, "older call")}.` : "";
  return [
    ["no_activity", activity.tool_calls === 0 && "No tool call is stored for this period, so none was checked."],
    ["stale_scan", isStale && `The last scan was on ${formatDateAndTime(last_scan)}. Nothing after it has been read.`],
    [
      "before_history",
      from !== null &&
        since < from &&
        `The oldest stored call is from ${formatDateAndTime(from)}, so the period before that is not covered.${pruned}`,
    ],
    ["period_not_over", until > generated_at && "The period has not ended yet."],
  ];
}

function agentGaps(agents: Agent[]): Gap[] {
  const unread = [...new Set(agents.flatMap(({ unread }) => unread.map(({ file }) => file)))];
  return [
    ...agents.map(
      ({ name, watched, problem }): Gap => [
        "unwatched_agent",
        !watched && `${name} is installed, and is not watched${problem ? `: ${problem.replace(/\.$/, "")}` : ""}.`,
      ],
    ),
    [
      "unread_settings",
      unread.length > 0 &&
        `${counted(unread.length, "settings file")} could not be read: ${formatList(unread, MAX_NAMED)}.`,
    ],
  ];
}

/** The store does not count these by time. */
function recordGaps(store: Store): Gap[] {
  const [unread, withheld] = [readNumber(store, "unread_records"), readNumber(store, "withheld_calls")];
  const unsearched = countUnsearchedSessions(store);
  const languages = readCoverage(store).unanalysed_calls.map(
    ({ language, count }) => `${counted(count, "call")} in ${language}`,
  );
  return [
    [
      "skipped_records",
      unread > 0 && `Scans have skipped ${counted(unread, "record")} so far, which no rule has checked.`,
    ],
    ["withheld_calls", withheld > 0 && `${describeWithheldCalls(withheld)}.`],
    [
      "unsearched_sessions",
      unsearched > 0 &&
        `${counted(unsearched, "session")} from an earlier release could not be searched for secrets yet. A scan does that if the transcripts still exist.`,
    ],
    [
      "partial_exports",
      readNumber(store, "exported_at") > 0 &&
        "Some sessions came over OTLP, which may leave out prompts and results. Those were not searched for secrets.",
    ],
    [
      "unanalysed_calls",
      languages.length > 0 && `Some languages are not analysed. So far: ${formatList(languages, MAX_NAMED)}.`,
    ],
  ];
}

function guardGaps(guards: Map<string, GuardState>): Gap[] {
  const without = [...guards].flatMap(([runtime, { state }]) => (state === "not_installed" ? agentName(runtime) : []));
  const untried = [...guards].flatMap(([runtime, { isUntried }]) => (isUntried ? agentName(runtime) : []));
  return [
    ...Array.from(
      guards,
      ([runtime, { problem }]): Gap => [
        "guard_broken",
        problem !== undefined && `The guard in ${agentName(runtime)} is broken: ${problem.replace(/\.$/, "")}.`,
      ],
    ),
    [
      "guard_untried",
      untried.length > 0 &&
        `The guard is set up in ${formatList(untried)}, but has recorded no call there, so it may not work.`,
    ],
    [
      "no_guard",
      without.length > 0 && `The guard is not installed in ${formatList(without)}, so it can stop no call there.`,
    ],
  ];
}

export function gatherGaps(
  { store, config }: App,
  figures: Figures,
  { agents, guards }: { agents: Agent[]; guards: Map<string, GuardState> },
): ReportGap[] {
  const warnings = readDetailedWarnings(store, config).map((warning): Gap => [warning.code, describeWarning(warning)]);
  return [
    ...warnings,
    ...periodGaps(figures),
    ...agentGaps(agents),
    ...recordGaps(store),
    ...guardGaps(guards),
  ].flatMap(([code, message]) => (message === false ? [] : { code, message: cleanText(message, MAX_MESSAGE_LENGTH) }));
}

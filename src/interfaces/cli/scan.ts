import { setImmediate } from "node:timers/promises";
import type { ArgsDef, ParsedArgs } from "citty";
import type { Store } from "../../../db/mod.ts";
import type { MachineOverview } from "../../app/report/mod.ts";
import { reportUnusableStore, runLive, type ScanOptions } from "../../app/scan.ts";
import {
  atLeast,
  counted,
  messageOf,
  SEVERITIES,
  SecopsError,
  type Severity,
  UsageError,
  visible,
} from "../../base/mod.ts";
import { countSessions, listFindings } from "../../findings/mod.ts";
import { collectGarbageIfLarge, describeUnwatched, type LiveRun, openRunLog, type ScanStage } from "../../scan/mod.ts";
import type { Context } from "./context.ts";
import { cleanUpOnSignal } from "./interruption.ts";
import type { Result } from "./result.ts";
import { EXIT } from "./run.ts";
import { PLAIN_SCREEN } from "./terminal/mod.ts";
import { parseTimeFlag, parseWord } from "./values.ts";
import type { ViewOptions } from "./views/parts.ts";
import { runSummary } from "./views/run-summary.ts";
import { warningLine } from "./views/warning-views.ts";

const FINDINGS_SHOWN = 5;
/** The summary, the errors, or opening the store has already said each of these. */
const TOLD_OTHERWISE = ["store_gone", "nothing_checked", "source_not_read", "update_failed"];
const STAGES: Record<ScanStage, string> = {
  ingest: "Reading",
  replay: "Saving",
  evaluate: "Evaluating",
  project: "Linking",
  report: "Reporting",
};

/** The arguments that `live` and `daily` share. */
export const SCAN_ARGS = {
  path: {
    type: "positional",
    required: false,
    valueHint: "...",
    description:
      "A runtime's state folder, a folder of transcripts, or one file (default: the runtimes' default locations)",
  },
  "skip-export": {
    type: "boolean",
    description: "Do not read new telemetry. Only run the rules on the events already stored",
  },
  since: {
    type: "string",
    valueHint: "TIME",
    description: "Scan only events since a date, a time, or 24h or 7d ago. Older ones are left for a later scan",
  },
  "fail-on": {
    type: "string",
    valueHint: "SEVERITY",
    description: "Exit with status 3 if a finding of this severity or above needs attention",
  },
} as const satisfies ArgsDef;

export interface ScanRequest extends Omit<ScanOptions, "observer"> {
  failOn?: Severity;
}

export function parseScanRequest(args: ParsedArgs<typeof SCAN_ARGS>): ScanRequest {
  if (args["skip-export"] && args._.length > 0)
    throw new UsageError("--skip-export reads nothing, so it takes no PATH.");
  if (args._.includes("")) throw new UsageError("PATH is empty.");
  return {
    paths: args._,
    skipExport: args["skip-export"],
    since: parseTimeFlag(args.since, "--since"),
    failOn: args["fail-on"] === undefined ? undefined : parseWord(args["fail-on"], SEVERITIES, "severity"),
  };
}

/** Runs the pipeline under a progress bar. Throws when there is no runtime to read. */
export async function scanWithProgress(context: Context, request: ScanRequest): Promise<LiveRun> {
  const { log, progress } = context;
  try {
    const run = await runLive(await openForScan(context), context.config, {
      ...request,
      observer: {
        progress: (stage, fraction) => progress.update(STAGES[stage], fraction),
        notice: (message) => log.info(message),
        warn: (message) => log.warn(message),
        detail: (message) => log.debug(visible(message)),
        pause: () => setImmediate(),
        whileReading: cleanUpOnSignal,
      },
    });
    if (run.report !== null || run.errors.length > 0) return run;
    throw new SecopsError(
      [
        "Found no agent telemetry, so nothing was checked. Looked in:",
        ...run.looked.map((path) => `  ${visible(path)}`),
        ...run.unwatched.map((agent) => visible(describeUnwatched(agent))),
        ...settingsFindingLines(context, run),
        `Name a folder with: ${context.command("live", "PATH")}`,
        `Or try an example:  ${context.program} demo`,
      ].join("\n"),
    );
  } finally {
    progress.clear();
  }
}

/** Agents' settings can raise findings even if there is no transcript to read. */
function settingsFindingLines({ command }: Pick<ViewOptions, "command">, { new_findings: count }: LiveRun): string[] {
  return count > 0
    ? [`Settings were checked, and raised ${counted(count, "finding")}. See: ${command("findings", "list")}`]
    : [];
}

/** A scheduled scan that cannot even open the store has failed too, and the webhook must hear of it. */
async function openForScan(context: Context): Promise<Store> {
  const { config, warn } = context;
  try {
    return context.store;
  } catch (error) {
    await reportUnusableStore(config, error, warn);
    throw error;
  }
}

export async function hasReadNothing(context: Context): Promise<boolean> {
  return countSessions(await openForScan(context), {}) === 0;
}

/** It is only for people, and the scan has succeeded, so a failure here is only a warning. */
export async function readOverview(context: Context): Promise<MachineOverview | undefined> {
  if (context.json) return undefined;
  // A first scan is the largest, and this must not add to its peak.
  collectGarbageIfLarge();
  try {
    const { gatherOverview } = await import("../../app/report/mod.ts");
    return await gatherOverview(context);
  } catch (error) {
    context.warn(`Cannot sum up this machine: ${messageOf(error)}`);
    return undefined;
  }
}

/** The scan's summary for people. If the scan could read nothing, it has only what settings raised. */
export function scanSummaryLines(view: ViewOptions, store: Store, run: LiveRun, overview?: MachineOverview): string[] {
  if (run.report === null) return settingsFindingLines(view, run);
  const filter = { needsAttention: true, severities: ["CRITICAL", "HIGH", "MEDIUM"], limit: FINDINGS_SHOWN } as const;
  // This run's findings come first, so that a backlog cannot hide what is new.
  const both = [...listFindings(store, { ...filter, run: run.run }), ...listFindings(store, filter)];
  const leading = [...new Map(both.map((finding) => [finding.id, finding])).values()].slice(0, FINDINGS_SHOWN);
  return runSummary({ run, leading, overview }, view);
}

/** The result of a scan, with `extra` added to its JSON. */
export function scanResult(
  { view, store, command }: Context,
  run: LiveRun,
  { failOn, extra, overview }: { failOn?: Severity; extra?: object; overview?: MachineOverview },
): Result {
  const errors = run.errors.map(({ locator, reason }) => `Cannot read ${visible(locator)}: ${visible(reason)}`);
  const isReached = failOn && SEVERITIES.some((level) => atLeast(level, failOn) && run.needs_attention[level] > 0);
  return {
    value: { ...run, ...extra, ...(errors.length > 0 && { error: errors.join("\n") }) },
    view: () => scanSummaryLines(view, store, run, overview),
    warnings: run.warnings
      .filter(({ code }) => !TOLD_OTHERWISE.includes(code))
      .map((warning) => warningLine(warning, command)),
    errors,
    exit: errors.length > 0 ? EXIT.failed : isReached ? EXIT.findings : EXIT.done,
  };
}

/** Scans, and writes every message, the full summary and the exit status to a new log file. */
export async function scanWithLog(context: Context, request: ScanRequest): Promise<Result> {
  const log = openRunLog(context.dataDir);
  const reporter = { log: ({ args }: { args: unknown[] }) => log.write(args.join(" ")) };
  context.log.addReporter(reporter);
  log.write("Scan started");
  const note = `Log: ${log.path}`;
  try {
    const run = await scanWithProgress(context, request).finally(() => context.log.removeReporter(reporter));
    const result = scanResult(context, run, { ...request, extra: { log: log.path } });
    const summary = scanSummaryLines({ ...context.view, screen: PLAIN_SCREEN, verbose: true }, context.store, run);
    log.write(
      [
        ...summary,
        ...(result.warnings ?? []),
        ...(result.errors ?? []),
        `Scan ended with exit status ${result.exit}`,
      ].join("\n"),
    );
    return { ...result, notes: [note] };
  } catch (error) {
    log.write(`Scan failed: ${messageOf(context.explainError(error))}`);
    context.log.info(note);
    throw error;
  }
}

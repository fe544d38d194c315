import { watchAgents } from "../../app/watch.ts";
import { UsageError, visibleJson } from "../../base/mod.ts";
import type { ScanUpdate } from "../../scan/watch/mod.ts";
import type { Context } from "./context.ts";
import { JsonText, type Result } from "./result.ts";
import { type ScanRequest, scanSummaryLines } from "./scan.ts";
import { waitForStopSignal } from "./stop-signal.ts";
import { findingCard } from "./views/finding-table.ts";
import { describeExposed } from "./views/secret-views.ts";

/** Scans, and then prints each new finding as it appears, until a signal stops it. */
export async function watch(context: Context, { paths, since, skipExport, failOn }: ScanRequest): Promise<undefined> {
  if (skipExport) throw new UsageError("--skip-export reads nothing, so there is nothing to --watch.");
  if (failOn) throw new UsageError("--watch runs until it is stopped, so it takes no --fail-on.");
  const { store, config, log } = context;
  const stop = new AbortController();
  void waitForStopSignal().then(() => stop.abort());
  let isFirst = true;

  function onScan(update: ScanUpdate): void {
    context.print(isFirst ? firstScanResult(context, update) : updateResult(context, update));
    isFirst = false;
  }

  const listeners = { onScan, fail: log.error, warn: log.warn, notice: log.info };
  await watchAgents(store, config, { paths, since, signal: stop.signal, ...listeners }).done;
}

function firstScanResult({ view, store }: Context, update: ScanUpdate): Result {
  return {
    value: toJsonLine(update),
    view: () => scanSummaryLines(view, store, update.run),
    notes: ["Watching for new findings. Press Ctrl-C to stop."],
  };
}

function updateResult({ view }: Context, update: ScanUpdate): Result {
  const { screen, command, sessionOf } = view;
  const { findings, truncated, unreported } = update;
  const exposed = describeExposed(update.run.secrets);
  return {
    value: toJsonLine(update),
    view: () => [
      ...unreported.flatMap((finding) => ["", ...findingCard(finding, screen, { triage: false, sessionOf })]),
      ...(exposed ? ["", `${exposed} See: ${command("secrets", "list")}`] : []),
    ],
    hint: () =>
      truncated &&
      `More than ${findings.length} findings changed, and only the most severe are shown. See: ${command("findings", "list")}`,
  };
}

/** One line for a scan that changed a finding or opened a secret, and nothing for any other. */
function toJsonLine({ run, findings, truncated }: ScanUpdate): JsonText {
  const fields = { ...run, findings, ...(truncated && { findings_truncated: true }) };
  const hasNews = findings.length + run.secrets.new + run.secrets.reopened > 0;
  return new JsonText(hasNews ? [`${visibleJson(fields, 0)}\n`] : []);
}

import { watchAgents } from "../../app/watch.ts";
import { UsageError, visibleJson } from "../../base/mod.ts";
import type { News } from "../../scan/watch/mod.ts";
import type { Context } from "./context.ts";
import { type ScanRequest, summaryOf } from "./scan.ts";
import { stopSignal } from "./stop-signal.ts";
import { findingCard } from "./views/finding-table.ts";

/** Scans, and then reports each finding as it comes, until a signal stops it. */
export async function watch(context: Context, { paths, since, skipExport, failOn }: ScanRequest): Promise<void> {
  if (skipExport) throw new UsageError("--skip-export reads nothing, so there is nothing to --watch.");
  if (failOn) throw new UsageError("--watch runs until it is stopped, so it takes no --fail-on.");
  const { store, config, out, log } = context;
  const stop = new AbortController();
  void stopSignal().then(() => stop.abort());
  let isFirst = true;

  function linesOf({ run, findings, untold }: News): string[] {
    if (context.json) return findings.length > 0 ? [visibleJson({ ...run, findings }, 0)] : [];
    if (isFirst) return summaryOf(context.view, store, run);
    return untold.flatMap((finding) => ["", ...findingCard(finding, context.screen, { indent: "", triage: false })]);
  }

  function onScan(news: News): void {
    out.lines(linesOf(news));
    out.flush();
    if (isFirst) log.info("Watching for new findings. Press Ctrl-C to stop.");
    isFirst = false;
  }

  const told = { onScan, fail: log.error, warn: log.warn, notice: log.info };
  await watchAgents(store, config, { paths, since, signal: stop.signal, ...told }).done;
}

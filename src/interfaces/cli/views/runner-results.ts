/** What the `runner` tools print. */

import type { Store } from "../../../../db/mod.ts";
import type { DryRun } from "../../../app/runner/mod.ts";
import { visible } from "../../../base/mod.ts";
import {
  type Cycle,
  type CycleReport,
  listCycles,
  listOutbox,
  outboxDepth,
  readBackoff,
} from "../../../fleet/runner/mod.ts";
import { JsonText, jsonList, type Result } from "../result.ts";
import { EXIT } from "../run.ts";
import type { Screen } from "../terminal/mod.ts";
import { MORE_ROWS } from "./limited-list.ts";
import type { ViewOptions } from "./parts.ts";
import { cycleLines, cycleTable, outboxLines, requestLines } from "./runner-views.ts";

/** With `--json`, a runner that keeps running prints nothing on stdout until its summary at the end. */
const NO_JSON = new JsonText([]);

export function cycleResult(report: CycleReport, screen: Screen): Result {
  return { value: report, view: () => cycleLines(report, screen), ...cycleProblems(report) };
}

/** One cycle of a runner that keeps running. */
export function cycleProgress(report: CycleReport, screen: Screen): Result {
  return { ...cycleResult(report, screen), value: NO_JSON };
}

export function dryRunResult({ cycle, requests }: DryRun, screen: Screen): Result {
  return {
    value: jsonList("requests", requests, { ...cycle, commands: [], dry_run: true }),
    view: () => requestLines(requests, screen),
    notes: ["This was a dry run: nothing was sent."],
    ...cycleProblems(cycle),
  };
}

export function outboxResult(store: Store, view: ViewOptions): Result {
  const outbox = { ...outboxDepth(store), backoff: readBackoff(store) ?? null, entries: listOutbox(store) };
  return { value: outbox, view: () => outboxLines(outbox, view) };
}

export function historyResult(store: Store, limit: number, screen: Screen): Result {
  const found = listCycles(store, limit + 1);
  const cycles = found.slice(0, limit);
  const truncated = found.length > limit;
  return {
    value: { cycles, ...(truncated && { truncated }) },
    view: () => cycleTable(cycles, screen),
    hint: () => truncated && MORE_ROWS,
  };
}

/** The collectors' messages are errors if the whole cycle failed, and warnings otherwise. */
function cycleProblems({ state, collectors, edge, outbox }: Cycle): Pick<Result, "warnings" | "errors" | "exit"> {
  const messages = collectors.flatMap(({ message }) => (message ? [visible(message)] : []));
  const warnings: string[] = [];
  if (edge?.problem) warnings.push(`${visible(edge.problem)} (${outbox.depth} waiting in the outbox)`);
  if (outbox.full) warnings.push("The outbox is full, so further changes wait in the store until the edge is back.");
  return state === "failed"
    ? { warnings, errors: messages, exit: EXIT.failed }
    : { warnings: [...messages, ...warnings] };
}

import { counted, formatBreakdown, visible, visibleJson } from "../../../base/mod.ts";
import type { CycleState } from "../../../contracts/mod.ts";
import type {
  Backoff,
  CommandResult,
  Cycle,
  CycleReport,
  OutboxEntry,
  PlannedRequest,
} from "../../../fleet/runner/mod.ts";
import { pad, paint, type Screen, wrapIndented } from "../terminal/mod.ts";
import { fields, suggestions, type ViewOptions } from "./parts.ts";
import { formatTimestamp } from "./times.ts";

const STATE_STYLES = { succeeded: "bold", degraded: "warning", failed: "error" } as const;

export function cycleLines(report: CycleReport, screen: Screen): string[] {
  const { sequence, runner, state, finished_at, collectors, severity_breakdown, edge, commands } = report;
  const values = {
    ...Object.fromEntries(collectors.map((collector) => [collector.name, collectorText(collector)])),
    findings: formatBreakdown(severity_breakdown) || "none need attention",
    edge: edge ? `${edge.url}: ${outboxText(report)}` : "none configured, so nothing was sent",
  };
  return [
    `Cycle ${sequence} of ${visible(runner)} ${stateText(state, screen)} at ${formatTimestamp(finished_at)} UTC`,
    ...[...fields(screen, values), ...commands.flatMap((one) => commandResultLines(one, screen))].map(
      (line) => `  ${line}`,
    ),
  ];
}

export function commandResultLines({ id, kind, state, detail, reported }: CommandResult, screen: Screen): string[] {
  return fields(screen, { command: `${id} ${kind} ${state}: ${detail}${reported ? "" : " (not reported yet)"}` });
}

export function cycleTable(cycles: Cycle[], screen: Screen): string[] {
  if (cycles.length === 0) return ["The runner has not run on this store."];
  return cycles.flatMap((cycle) => {
    const { sequence, finished_at, state, collectors, edge } = cycle;
    const time = paint(screen, "dim", `${String(sequence).padStart(5)}  ${formatTimestamp(finished_at)}`);
    const parts = [
      ...collectors.map((one) => `${one.name}: ${collectorText(one)}`),
      edge && outboxText(cycle),
      edge?.problem,
    ];
    return wrapIndented(
      screen,
      `${time}  ${pad(stateText(state, screen), 9)}  `,
      visible(parts.filter(Boolean).join("; ")),
    );
  });
}

export function outboxLines(
  { entries, backoff }: { entries: OutboxEntry[]; backoff: Backoff | null },
  view: ViewOptions,
): string[] {
  const { screen } = view;
  const lines = entries.flatMap(({ id, queued_at, kind, state, bytes, attempts, reason }) => {
    const lead = paint(screen, "dim", `${String(id).padStart(5)}  ${formatTimestamp(queued_at)}`);
    const status = state === "waiting" ? pad(state, 9) : paint(screen, "warning", "set aside");
    const line = `${lead}  ${pad(kind, 8)}  ${status}  ${counted(bytes, "byte")}, ${counted(attempts, "attempt")}`;
    return [line, ...(state === "set_aside" ? wrapIndented(screen, " ".repeat(7), visible(reason ?? "")) : [])];
  });
  if (entries.length === 0) lines.push("The outbox is empty.");
  if (backoff)
    lines.push(
      "",
      ...fields(screen, { problem: backoff.reason, "next try": `${formatTimestamp(backoff.retry_at)} UTC` }),
    );
  const retry = entries.some(({ state }) => state === "set_aside");
  return [...lines, ...(retry ? suggestions(view, [["runner", "outbox", "--retry"]]) : [])];
}

export function* requestLines(requests: Iterable<PlannedRequest>, screen: Screen): Generator<string> {
  for (const { method, path, key, queued, body } of requests) {
    yield paint(screen, "bold", visible(`${method} ${path}`)) +
      (queued ? paint(screen, "dim", "  (from the outbox)") : "");
    if (key) yield `Idempotency-Key: ${key}`;
    yield* [visibleJson(body, screen.interactive ? 2 : 0), ""];
  }
}

function collectorText({ state, reason, counts = {} }: Cycle["collectors"][number]): string {
  const found = Object.entries(counts).filter(([name, count]) => count > 0 && name !== "sources");
  const parts = found.map(([name, count]) => `${name} ${count}`);
  if (reason) parts.unshift(state === "succeeded" ? reason : `${state} (${reason})`);
  return parts.join(", ").replaceAll("_", " ") || "nothing new";
}

function outboxText({ outbox: { sent, depth, set_aside } }: Cycle): string {
  return [`${sent} sent`, depth > 0 && `${depth} waiting`, set_aside > 0 && `${set_aside} set aside`]
    .filter(Boolean)
    .join(", ");
}

function stateText(state: CycleState, screen: Screen): string {
  return paint(screen, STATE_STYLES[state], state);
}

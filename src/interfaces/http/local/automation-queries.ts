/** Builds the responses of the routes that list runs and the outbox. */
import { readMeta, type Store } from "../../../../db/mod.ts";
import { compareText, parsePageRequest, requireWords, toPage } from "../../../base/mod.ts";
import { cleanText } from "../../../base/redact/mod.ts";
import { CYCLE_STATES, type OutboxPage, type PageQuery, type Run, type RunsPage } from "../../../contracts/mod.ts";
import { type Cycle, listCycles, listOutbox, outboxDepth, readBackoff } from "../../../fleet/runner/mod.ts";
import { listScans } from "../../../scan/mod.ts";

export const RUN_KINDS = ["cycle", "scan"] as const;
const MAX_REASON_LENGTH = 1000;

type RunKey = [startedAt: number, number: number, kind: string];

/** The two histories are merged in memory, because each keeps only 500 runs and neither is indexed by time. */
export function runsPage(store: Store, query: PageQuery & { kind?: string; state?: string }): RunsPage {
  const kinds = requireWords("kind", query.kind, RUN_KINDS) ?? RUN_KINDS;
  const states = requireWords("state", query.state, CYCLE_STATES) ?? CYCLE_STATES;
  const request = parsePageRequest<RunKey>(query, "number number string");
  const { after } = request;
  const runs = [...listCycles(store).map(toRun), ...listScans(store)]
    .filter(({ kind, state }) => kinds.includes(kind) && states.includes(state))
    .filter((run) => !after || latestFirst(runKey(run), after) > 0)
    .sort((a, b) => latestFirst(runKey(a), runKey(b)));
  return toPage(runs, request, runKey);
}

export function outboxPage(store: Store, query: PageQuery): OutboxPage {
  const request = parsePageRequest<[id: number]>(query, "number");
  const entries = listOutbox(store, { after: request.after?.[0], limit: request.limit + 1 });
  const page = toPage(entries, request, ({ id }) => [id]);
  const backoff = readBackoff(store);
  return {
    ...outboxDepth(store),
    has_edge: Boolean(readMeta(store, "edge_destination")),
    backoff: backoff ? { ...backoff, reason: cleanText(backoff.reason, MAX_REASON_LENGTH) } : null,
    ...page,
    items: page.items.map((item) => ({ ...item, reason: item.reason && cleanText(item.reason, MAX_REASON_LENGTH) })),
  };
}

function toRun({ sequence, state, started_at, finished_at, collectors, edge }: Cycle): Run {
  const delivery_problem = edge?.problem ? cleanText(edge.problem, MAX_REASON_LENGTH) : null;
  return { kind: "cycle", number: sequence, state, started_at, finished_at, collectors, delivery_problem };
}

function runKey({ started_at, number, kind }: Run): RunKey {
  return [Date.parse(started_at), number, kind];
}

function latestFirst(a: RunKey, b: RunKey): number {
  return b[0] - a[0] || b[1] - a[1] || compareText(a[2], b[2]);
}

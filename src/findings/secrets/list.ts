import { count } from "drizzle-orm";
import { type Store, tables } from "../../../db/mod.ts";
import { notFound } from "../../base/ids/mod.ts";
import { formatTime, type Page, type PageRequest, toPage } from "../../base/mod.ts";
import type { ExposedSecret, SecretCounts, SecretDetail, SecretState } from "../../contracts/mod.ts";
import { describeKind } from "./kinds.ts";
import { latestSightings, sumSightings } from "./sightings.ts";
import { findSecret, readStateHistory } from "./state.ts";

const { exposedSecrets } = tables;

export interface SecretFilter {
  state?: SecretState;
  /** Only those that were last seen at or after this time, and first seen at or before `until`. */
  since?: number;
  until?: number;
}

export type SecretSortKey = [rank: number, negatedLastSeen: number, id: string];

interface Row {
  id: string;
  kind: string;
  name: string | null;
  state: SecretState;
  marked_at: number | null;
  reopened: number;
  rank: number;
  first_seen: number;
  last_seen: number;
}

const SECRETS = `
  SELECT e.*, state != 'open' AS rank, min(time) AS first_seen, max(time) AS last_seen
  FROM exposed_secrets e CROSS JOIN secret_values ON secret_id = id CROSS JOIN secret_sightings USING (fingerprint)`;

function toSecret(store: Store, row: Row): ExposedSecret {
  const { title, revoke } = describeKind(row.kind);
  return {
    id: row.id,
    kind: row.kind,
    title,
    name: row.name,
    state: row.state,
    marked_at: row.marked_at === null ? null : formatTime(row.marked_at),
    reopened: row.reopened === 1,
    first_seen: formatTime(row.first_seen),
    last_seen: formatTime(row.last_seen),
    ...sumSightings(store, row.id, row.state === "rotated" ? row.marked_at : null),
    revoke,
  };
}

/** Open ones first, then the latest seen. */
function* selectRows(
  { sqlite }: Store,
  { state, since = 0, until = Number.MAX_SAFE_INTEGER }: SecretFilter,
  { after, limit }: Pick<PageRequest<SecretSortKey>, "after" | "limit">,
): Generator<Row> {
  using query = sqlite.prepare<Row, (string | number | null)[]>(
    `${SECRETS} WHERE state = coalesce(?, state) GROUP BY id
     HAVING last_seen >= ? AND first_seen <= ? AND (rank, -last_seen, id) > (?, ?, ?)
     ORDER BY rank, last_seen DESC, id LIMIT ?`,
  );
  yield* query.iterate(state ?? null, since, until, ...(after ?? [-1, 0, ""]), limit);
}

export function listSecrets(
  store: Store,
  filter: SecretFilter,
  request: PageRequest<SecretSortKey>,
): Page<ExposedSecret> {
  const rows = [...selectRows(store, filter, { after: request.after, limit: request.limit + 1 })];
  const page = toPage(rows, request, (row): SecretSortKey => [row.rank, -row.last_seen, row.id]);
  return { ...page, items: page.items.map((row) => toSecret(store, row)) };
}

/** What `listSecrets` gives, one at a time. */
export function* streamSecrets(store: Store, filter: SecretFilter, limit = -1): Generator<ExposedSecret> {
  for (const row of selectRows(store, filter, { after: undefined, limit })) yield toSecret(store, row);
}

/** Counts what `listSecrets` gives for these times, without describing each. */
export function countSecretsSeen(
  { sqlite }: Store,
  { since = 0, until = Number.MAX_SAFE_INTEGER }: Omit<SecretFilter, "state">,
): SecretCounts {
  const rows = sqlite.query(
    `SELECT state, count(*) FROM (${SECRETS} GROUP BY id HAVING last_seen >= ? AND first_seen <= ?) GROUP BY state`,
  );
  return { open: 0, rotated: 0, ignored: 0, ...Object.fromEntries(rows.values(since, until)) };
}

export function readSecret(store: Store, typed: string): SecretDetail {
  const { id } = findSecret(store, typed);
  const row = store.sqlite.query<Row, [string]>(`${SECRETS} WHERE id = ? GROUP BY id`).get(id);
  if (!row) throw notFound("secret", typed);
  return { ...toSecret(store, row), sightings: latestSightings(store, id), history: readStateHistory(store, id) };
}

export function countSecrets({ db }: Store): SecretCounts {
  const counts = { open: 0, rotated: 0, ignored: 0 };
  const { state } = exposedSecrets;
  for (const row of db.select({ state, total: count() }).from(exposedSecrets).groupBy(state).all())
    counts[row.state] = row.total;
  return counts;
}

/** What a run found or opened again, and how many are open in all. */
export function summariseSecrets({ sqlite }: Store, run: number): { new: number; reopened: number; open: number } {
  const counts = sqlite.query<{ new: number; reopened: number; open: number }, [number]>(
    `SELECT count(*) FILTER (WHERE opened_run = ?1 AND NOT reopened) AS new,
       count(*) FILTER (WHERE opened_run = ?1 AND reopened) AS reopened, count(*) AS open
     FROM exposed_secrets WHERE state = 'open'`,
  );
  return counts.get(run) ?? { new: 0, reopened: 0, open: 0 };
}

/** The first version of the analyser whose scans recorded secrets. */
const FIRST_SEARCHING_ANALYSER = 6;

/** The sessions that an earlier release stored, and that no scan has read again. */
export function countUnsearchedSessions({ sqlite }: Store): number {
  const older = sqlite.query<{ total: number }, [number]>(
    `SELECT count(DISTINCT session_id) AS total FROM threads
     WHERE name = '' AND (SELECT analyser FROM events WHERE thread_id = threads.id AND kind = 'call' LIMIT 1) < ?`,
  );
  return older.get(FIRST_SEARCHING_ANALYSER)?.total ?? 0;
}

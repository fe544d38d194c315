/** Reading where a secret was seen. */
import { perStore, type Store } from "../../../db/mod.ts";
import { sha256 } from "../../base/hash/mod.ts";
import { formatTime } from "../../base/mod.ts";
import {
  type ExposedSecret,
  MAX_SECRET_DETAILS,
  type Outcome,
  SECRET_SOURCES,
  type SecretDestination,
  type SecretSighting,
  type SecretSource,
} from "../../contracts/mod.ts";
import { findProvider } from "./providers.ts";

interface SightingRow {
  event_id: string;
  source: SecretSource;
  time: number;
  runtime: string;
  session: string | null;
  origin: string | null;
  model: string | null;
  provider: string | null;
  sent_to: string | null;
  outcome: Outcome | null;
  locator: string;
}

/** A session's first prompt comes before any record of its model, so the session's own model stands in. */
const SIGHTINGS = `
  SELECT event_id, source, min(time) AS time, s.runtime, s.session, origin, sent_to, outcome, locator,
    coalesce(s.model, sessions.model) AS model,
    coalesce(s.provider, iif(s.model IS NULL OR s.model = sessions.model, sessions.provider, NULL)) AS provider
  FROM secret_values CROSS JOIN secret_sightings s USING (fingerprint)
  LEFT JOIN sessions ON sessions.session = s.session AND sessions.runtime = s.runtime
  WHERE secret_id = ? GROUP BY event_id, source ORDER BY 3, event_id, source`;

/** A Code Mode script repeats the output of its calls, which say better where a secret came from. */
const SCRIPT = /\bawait\b.*\btools\.\w+\(/s;

const sightingsOf = perStore(({ sqlite }) => sqlite.prepare<SightingRow, [string]>(SIGHTINGS));

/** Oldest first. An event that shows several values of the secret is one sighting. */
function eachSighting(store: Store, id: string): Iterable<SightingRow> {
  return sightingsOf(store).iterate(id);
}

function destinationsOf({ sent_to }: SightingRow): string[] {
  return sent_to === null ? [] : JSON.parse(sent_to);
}

type Totals =
  "times_seen" | "sources" | "origins" | "sessions" | "session_count" | "runtimes" | "providers" | "sent_to";

/** What stands for a file's path in the `fingerprint` of a call that sent it. */
export function fileFingerprint(path: string): string {
  return `file-${sha256(path, 16)}`;
}

/** The calls that sent a file, such as `curl -d @.env`, which show no value. */
function listFileSends({ sqlite }: Store, path: string): SightingRow[] {
  return sqlite
    .query<SightingRow, [string]>("SELECT * FROM secret_sightings WHERE fingerprint = ? ORDER BY time, event_id")
    .all(fileFingerprint(path));
}

/** A file that is sent after `rotatedAt` is taken to hold the new key. */
export function sumSightings(store: Store, id: string, rotatedAt: number | null): Pick<ExposedSecret, Totals> {
  const [sources, origins, sessions] = [new Set<string>(), new Set<string>(), new Set<string>()];
  const [runtimes, providers] = [new Set<string>(), new Set<string>()];
  const sent = new Map<string, SecretDestination>();
  function addSends(row: SightingRow, file?: string): void {
    const [outcome, time, session] = [row.outcome ?? "unknown", formatTime(row.time), row.session];
    for (const destination of destinationsOf(row))
      sent.set(`${destination} ${outcome} ${file}`, { destination, outcome, time, session, ...(file && { file }) });
  }
  const firstRead = new Map<string, number>();
  const scripts = new Set<string>();
  let count = 0;
  for (const row of eachSighting(store, id)) {
    const { session, origin } = row;
    addSends(row);
    if (origin !== null && row.sent_to === null && !firstRead.has(origin) && firstRead.size < MAX_SECRET_DETAILS)
      firstRead.set(origin, row.time);
    count++;
    sources.add(row.source);
    runtimes.add(row.runtime);
    providers.add(findProvider(row).provider);
    // A call that only uses a key is not where it came from.
    const isOrigin = row.source !== "arguments" || count === 1;
    const among = SCRIPT.test(origin ?? "") ? scripts : origins;
    if (origin !== null && isOrigin && among.size < MAX_SECRET_DETAILS) among.add(origin);
    if (session === null) continue;
    sessions.delete(session);
    sessions.add(session);
  }
  for (const [path, since] of firstRead) {
    for (const row of listFileSends(store, path)) {
      const wasInFile = row.time >= since || (row.session !== null && sessions.has(row.session));
      if (wasInFile && row.time <= (rotatedAt ?? Infinity)) addSends(row, path);
    }
  }
  return {
    times_seen: count,
    sources: SECRET_SOURCES.filter((source) => sources.has(source)),
    origins: [...(origins.size > 0 ? origins : scripts)],
    sessions: [...sessions].slice(-MAX_SECRET_DETAILS).reverse(),
    session_count: sessions.size,
    runtimes: [...runtimes].sort(),
    providers: [...providers].sort(),
    sent_to: [...sent]
      .sort(([aKey, a], [bKey, b]) => a.time.localeCompare(b.time) || aKey.localeCompare(bKey))
      .map(([, send]) => send)
      .slice(-MAX_SECRET_DETAILS),
  };
}

export function latestSightings(store: Store, id: string): SecretSighting[] {
  const latest: SecretSighting[] = [];
  for (const row of eachSighting(store, id)) {
    latest.push({ ...row, time: formatTime(row.time), sent_to: destinationsOf(row), ...findProvider(row) });
    if (latest.length > MAX_SECRET_DETAILS) latest.shift();
  }
  return latest.reverse();
}

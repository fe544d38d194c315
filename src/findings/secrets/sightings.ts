/** Reading where a secret was seen. */
import { eachRow, type Store } from "../../../db/mod.ts";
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
  source: SecretSource | "file";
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

/** Oldest first. An event that shows several values of the secret is one sighting. */
function eachSighting(store: Store, id: string): Iterable<SightingRow> {
  return eachRow<SightingRow>(store, { toSQL: () => ({ sql: SIGHTINGS, params: [id] }) });
}

function destinationsOf({ sent_to }: SightingRow): string[] {
  return sent_to === null ? [] : JSON.parse(sent_to);
}

type Totals =
  "times_seen" | "sources" | "origins" | "sessions" | "session_count" | "runtimes" | "providers" | "sent_to";

export function sumSightings(store: Store, id: string): Pick<ExposedSecret, Totals> {
  const [sources, origins, sessions] = [new Set<string>(), new Set<string>(), new Set<string>()];
  const [runtimes, providers] = [new Set<string>(), new Set<string>()];
  const sent = new Map<string, SecretDestination>();
  let count = 0;
  for (const row of eachSighting(store, id)) {
    const [outcome, session] = [row.outcome ?? "unknown", row.session];
    for (const destination of destinationsOf(row))
      sent.set(`${outcome} ${destination}`, { destination, outcome, time: formatTime(row.time), session });
    if (row.source === "file") continue;
    count++;
    sources.add(row.source);
    runtimes.add(row.runtime);
    providers.add(findProvider(row).provider);
    // A call that only uses a key is not where it came from.
    const isOrigin = row.source !== "arguments" || count === 1;
    if (row.origin !== null && isOrigin && origins.size < MAX_SECRET_DETAILS) origins.add(row.origin);
    if (session === null) continue;
    sessions.delete(session);
    sessions.add(session);
  }
  return {
    times_seen: count,
    sources: SECRET_SOURCES.filter((source) => sources.has(source)),
    origins: [...origins],
    sessions: [...sessions].slice(-MAX_SECRET_DETAILS).reverse(),
    session_count: sessions.size,
    runtimes: [...runtimes].sort(),
    providers: [...providers].sort(),
    sent_to: [...sent.values()].slice(-MAX_SECRET_DETAILS),
  };
}

export function latestSightings(store: Store, id: string): SecretSighting[] {
  const latest: SecretSighting[] = [];
  for (const row of eachSighting(store, id)) {
    const { source } = row;
    if (source === "file") continue;
    latest.push({ ...row, source, time: formatTime(row.time), sent_to: destinationsOf(row), ...findProvider(row) });
    if (latest.length > MAX_SECRET_DETAILS) latest.shift();
  }
  return latest.reverse();
}

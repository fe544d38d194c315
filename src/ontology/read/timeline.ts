import { formatTime, parsePageRequest, toPage } from "../../base/mod.ts";
import type { TimelineItem, TimelinePage, TimelineQuery } from "../../contracts/mod.ts";
import type { OntologyContext } from "../context.ts";
import { parseAbsoluteTime } from "../parameters.ts";
import { findNode } from "./nodes.ts";

type Row = Omit<TimelineItem, "time" | "properties"> & { time: number; properties: string | null };

const MAX_TIME = 8.64e15;

// A version's release events are separate entities, but their events belong on the version's timeline too.
const EVENTS = `
  WITH included (n) AS (
    SELECT value FROM json_each(?2)
    UNION SELECT * FROM (
      SELECT c.to_n FROM json_each(?2) j CROSS JOIN relationships c ON c.from_n = j.value AND c.type = 'VERSION_HAS_RELEASE_EVENT'
      WHERE NOT c.withdrawn LIMIT 100))
  SELECT v.id, e.id AS entity_id, v.type, v.time, v.summary, v.source, v.properties
  FROM included CROSS JOIN entities e ON e.n = included.n CROSS JOIN json_each((
    SELECT json_group_array(json_array(time, id)) FROM (
      SELECT time, id FROM entity_events WHERE entity = e.n AND time >= ?3 AND (time, id) < (?4, ?5)
      ORDER BY time DESC, id DESC LIMIT ?6))) k
  CROSS JOIN entity_events v ON v.entity = e.n AND v.time = k.value ->> 0 AND v.id = k.value ->> 1
  WHERE e.workspace = ?1 ORDER BY v.time DESC, v.id DESC LIMIT ?6`;

/** An entity's events, the newest first. `since` and `until` are both inclusive. */
export async function timeline(context: OntologyContext, id: string, query: TimelineQuery = {}): Promise<TimelinePage> {
  const request = parsePageRequest<[number, string]>(query, "number string");
  const { limit, after } = request;
  const since = parseAbsoluteTime("since", query.since) ?? -MAX_TIME;
  const before = after ?? [(parseAbsoluteTime("until", query.until) ?? MAX_TIME) + 1, ""];
  const { members } = await findNode(context, id);
  const rows = await context.sql.query<Row>(EVENTS, [
    context.workspace,
    JSON.stringify(members),
    since,
    ...before,
    limit + 1,
  ]);
  const page = toPage(rows, request, (row) => [row.time, row.id]);
  return {
    ...page,
    items: page.items.map((row) => ({
      ...row,
      time: formatTime(row.time),
      properties: JSON.parse(row.properties ?? "{}"),
    })),
  };
}

import { installsBySession } from "../../supply-chain/mod.ts";
import {
  assetId,
  type BatchDraft,
  type ClaimTimes,
  claimTimes,
  observedAt,
  type RevisionRange,
  sessionId,
} from "../records.ts";
import { addInstalls } from "./installs.ts";

interface Session {
  id: number;
  runtime: string;
  session: string;
  key: string | null;
  /** Its parent's ID or key, as the runtime gives it. */
  parent: string | null;
  firstSeen: number;
  lastSeen: number;
  toolCalls: number;
  revision: number;
}

const SESSIONS = `
  SELECT id, runtime, session, key, parent, first_seen AS firstSeen, last_seen AS lastSeen, tool_calls AS toolCalls, revision
  FROM sessions`;
const LISTED = "(SELECT value FROM json_each(?1))";

/** Agent sessions, with the packages that they installed and the sessions that they started. */
export function readSessions(draft: BatchDraft, { after, limit }: RevisionRange): number[] {
  const { entities, relationships, events } = draft.records;
  const rows = draft.store.sqlite
    .query<Session, [number, number]>(`${SESSIONS} WHERE revision > ? ORDER BY revision LIMIT ?`)
    .all(after, limit);
  const installs = installsBySession(
    draft.store,
    rows.map(({ id }) => id),
  );
  for (const row of rows) {
    const [id, times] = [sessionId(row), sessionTimes(row)];
    entities.push({
      id,
      type: "automation_run",
      name: row.key || undefined,
      aliases: [row.session],
      source_record_id: row.session,
      properties: { runtime: row.runtime, tool_calls: row.toolCalls },
      ...times,
    });
    relationships.push({ type: "RUNS_ON_ASSET", from: id, to: assetId(draft), ...times });
    events.push({ entity_id: id, type: "session.started", time: times.first_seen, summary: "The session started" });
    addInstalls(draft, { id, observedAt: times.observed_at }, installs.get(row.id) ?? []);
  }
  linkParents(draft, rows);
  return rows.map(({ revision }) => revision);
}

function sessionTimes({ firstSeen, lastSeen, revision }: Session): ClaimTimes {
  return claimTimes(observedAt(lastSeen, revision), firstSeen, lastSeen);
}

/** Either of a parent and its sub-agent may be read first, so a page looks both ways. */
function linkParents({ store, records }: BatchDraft, page: Session[]): void {
  const find = (where: string, names: (string | null)[]): Session[] =>
    store.sqlite.query<Session, [string]>(`${SESSIONS} WHERE ${where}`).all(JSON.stringify(names));
  const names = page.flatMap(({ session, key }) => [session, key]);
  const children = [...page.filter(({ parent }) => parent !== null), ...find(`parent IN ${LISTED}`, names)];
  if (children.length === 0) return;
  const candidates = find(
    `session IN ${LISTED} OR key IN ${LISTED} ORDER BY first_seen, id`,
    children.map(({ parent }) => parent),
  );
  for (const child of new Map(children.map((row) => [row.id, row])).values()) {
    const others = candidates.filter(({ id, runtime }) => id !== child.id && runtime === child.runtime);
    // A key passes on to a new session at each reset, so it means the one that had it when the child began.
    const parent =
      others.find(({ session }) => session === child.parent) ??
      others.findLast(({ key, firstSeen }) => key === child.parent && firstSeen <= child.firstSeen);
    if (!parent) continue;
    records.relationships.push({
      type: "RUN_STARTED_RUN",
      from: sessionId(parent),
      to: sessionId(child),
      ...sessionTimes(child),
    });
  }
}

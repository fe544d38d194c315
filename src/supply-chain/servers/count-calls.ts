/** Counts each session's calls to each server, in a table that outlives the events. */
import { and, eq, getTableColumns, gt, gte, inArray, isNotNull, min, or } from "drizzle-orm";
import { incrementCounter, readMeta, readNumber, type Store, tables, writeMeta } from "../../../db/mod.ts";
import { findCalledServer } from "../../runtimes/mod.ts";
import { serviceId } from "./identity.ts";

const { agentServers, configuredItems, serverCalls, sessions } = tables;

const SESSIONS_PER_BATCH = 100;
/** An agent can make up any number of names, and each would be kept for as long as its session. */
const MAX_UNKNOWN_SERVERS = 20;

// Plain SQL, because every scan runs it over all the calls of each session that it changed.
const SELECT_CALLS = `
  SELECT e.tool, e.time FROM threads t CROSS JOIN events e ON e.thread_id = t.id
  WHERE t.session_id = ? AND e.kind = 'call' AND instr(e.tool, '__') ORDER BY e.time`;

type Session = Pick<typeof sessions.$inferSelect, "id" | "runtime" | "project">;
type Call = { tool: string; time: number };
type Tally = Omit<typeof serverCalls.$inferSelect, "sessionId" | "revision">;
type Target = Pick<Tally, "entity" | "unknownName">;
type Server = ReturnType<typeof listServers>[number];

function listServers({ db }: Store, runtime: string) {
  const { name, project, plugin } = configuredItems;
  return db
    .select({ ...getTableColumns(agentServers), name, project, plugin })
    .from(agentServers)
    .innerJoin(configuredItems, eq(configuredItems.id, agentServers.item))
    .where(and(eq(configuredItems.runtime, runtime), eq(configuredItems.kind, "mcp_server")))
    .all()
    .map((row) => ({ ...row, project: row.project ?? undefined, plugin: row.plugin ?? undefined }));
}

/** Each item as it was at that time. A call from before the first scan went to the first server that was seen. */
function serversAt(servers: Server[], time: number): Server[] {
  const nearest = [...Map.groupBy(servers, ({ item }) => item).values()].flatMap((rows) => {
    const start = (rows.findLast(({ validFrom }) => validFrom <= time) ?? rows[0])?.validFrom;
    return rows.filter(({ validFrom }) => validFrom === start);
  });
  return nearest.map((row) => ({ ...row, enabled: row.enabled && time < (row.validTo ?? Infinity) }));
}

/** A server's launchers are targets too. */
function findTargets(store: Store, session: Session, servers: Server[], { tool, time }: Call): Target[] {
  const candidates = serversAt(servers, time);
  const called = findCalledServer(candidates, { ...session, tool });
  if (!called) return [];
  const { server, name } = called;
  if (server)
    return candidates.filter(({ item }) => item === server.item).map(({ entity }) => ({ entity, unknownName: null }));
  // Its name is all that is known, and on another machine that may be another server.
  return [{ entity: serviceId("unknown", name, readMeta(store, "asset_key") ?? ""), unknownName: name }];
}

function tallyCalls(store: Store, session: Session, calls: Call[]): Map<string, Tally> {
  const servers = listServers(store, session.runtime);
  const changes = [...new Set(servers.flatMap(({ validFrom, validTo }) => [validFrom, validTo ?? Infinity]))];
  const [known, tallies] = [new Map<string, Target[]>(), new Map<string, Tally>()];
  for (const call of calls) {
    const { tool, time } = call;
    const key = `${changes.filter((change) => change <= time).length} ${tool}`;
    for (const target of known.getOrInsertComputed(key, () => findTargets(store, session, servers, call))) {
      const tally = tallies.getOrInsert(target.entity, { ...target, calls: 0, firstSeen: time, lastSeen: time });
      tally.calls++;
      tally.lastSeen = time;
    }
  }
  return tallies;
}

function saveCalls(store: Store, session: Session): void {
  const calls = store.sqlite.query<Call, [number]>(SELECT_CALLS).all(session.id);
  if (calls.length === 0) return;
  const tallies = tallyCalls(store, session, calls);
  const stored = store.db.select().from(serverCalls).where(eq(serverCalls.sessionId, session.id)).all();
  const unknown = new Set(stored.filter(({ unknownName }) => unknownName !== null).map(({ entity }) => entity));
  for (const { entity, unknownName } of tallies.values()) {
    if (unknownName === null || unknown.has(entity)) continue;
    if (unknown.size < MAX_UNKNOWN_SERVERS) unknown.add(entity);
    else tallies.delete(entity);
  }
  for (const { sessionId: _session, revision: _revision, ...old } of stored) {
    const found = tallies.get(old.entity) ?? { ...old, calls: 0 };
    // If retention has removed its first call, then counting again would lose calls.
    const isPruned = !calls.some(({ time }) => time === old.firstSeen);
    const later =
      isPruned &&
      tallyCalls(
        store,
        session,
        calls.filter(({ time }) => time > old.lastSeen),
      );
    const kept = later && { firstSeen: old.firstSeen, calls: old.calls + (later.get(old.entity)?.calls ?? 0) };
    const next = { ...found, ...kept, lastSeen: Math.max(found.lastSeen, old.lastSeen) };
    if (Bun.deepEquals(next, old)) tallies.delete(old.entity);
    else tallies.set(old.entity, next);
  }
  for (const tally of tallies.values()) {
    const set = { ...tally, revision: incrementCounter(store, "revision") };
    const target = [serverCalls.sessionId, serverCalls.entity];
    store.db
      .insert(serverCalls)
      .values({ ...set, sessionId: session.id })
      .onConflictDoUpdate({ target, set })
      .run();
  }
}

/** Has the calls counted again that a change of the settings at this time may have sent to another server. */
export function recountCallsSince(store: Store, time: number): void {
  const doubtful = store.db
    .select({ id: serverCalls.sessionId })
    .from(serverCalls)
    .where(and(gt(serverCalls.calls, 0), or(isNotNull(serverCalls.unknownName), gte(serverCalls.lastSeen, time))));
  const first = store.db
    .select({ revision: min(sessions.revision) })
    .from(sessions)
    .where(inArray(sessions.id, doubtful))
    .get()?.revision;
  if (first) writeMeta(store, "server_calls_revision", Math.min(first - 1, readNumber(store, "server_calls_revision")));
}

/** Counts for the next batch of changed sessions, and says whether there were any. Call it inside `store.write`. */
export function countNewCalls(store: Store): boolean {
  const { id, runtime, project, revision } = sessions;
  const changed = store.db
    .select({ id, runtime, project, revision })
    .from(sessions)
    .where(gt(revision, readNumber(store, "server_calls_revision")))
    .orderBy(revision)
    .limit(SESSIONS_PER_BATCH)
    .all();
  for (const session of changed) saveCalls(store, session);
  const last = changed.at(-1);
  if (last) writeMeta(store, "server_calls_revision", last.revision);
  return last !== undefined;
}

/** The agents' MCP servers and plugins: each joined directly to its machine, and to the sessions that called it. */
import { eq, getTableColumns, gt, max, min, sum } from "drizzle-orm";
import { tables } from "../../../db/mod.ts";
import { formatTime, shorten } from "../../base/mod.ts";
import { ONTOLOGY_LIMITS, UNKNOWN_VERSION } from "../../contracts/mod.ts";
import { hostedRuntime, idKey, isPlainVersion, isServerName, registrableDomain } from "../../ontology/mod.ts";
import {
  assetId,
  type BatchDraft,
  claimTimes,
  observedAt,
  type RevisionRange,
  sessionId,
  toSummary,
} from "../records.ts";

const { agentServers, configuredItems, serverCalls, sessions } = tables;

const MAX_NAME_LENGTH = 100;

function distinct(texts: string[]): string[] {
  return [...new Set(texts)].sort().slice(0, ONTOLOGY_LIMITS.aliases);
}

export function readServers(draft: BatchDraft, { after, limit }: RevisionRange): number[] {
  const { entity, revision } = agentServers;
  const rows = draft.store.db
    .select({ entity, revision })
    .from(agentServers)
    .where(gt(revision, after))
    .orderBy(revision)
    .limit(limit)
    .all();
  for (const id of new Set(rows.map((row) => row.entity))) addServer(draft, id);
  return rows.map((row) => row.revision);
}

/** A machine has the server for as long as any runtime has it, under any name. */
function addServer(draft: BatchDraft, id: string): void {
  const rows = draft.store.db
    .select({ ...getTableColumns(agentServers), name: configuredItems.name, runtime: configuredItems.runtime })
    .from(agentServers)
    .innerJoin(configuredItems, eq(configuredItems.id, agentServers.item))
    .where(eq(agentServers.entity, id))
    .orderBy(agentServers.id)
    .all()
    .map((row) => ({ ...row, name: shorten(row.name, MAX_NAME_LENGTH) }));
  const open = rows.filter(({ validTo }) => validTo === null);
  const shown = open.length > 0 ? open : rows;
  const [first] = shown;
  if (!first) return;
  const latest = Math.max(...rows.map(({ lastSeen, validTo }) => Math.max(lastSeen, validTo ?? 0)));
  const since = (among: typeof rows): number => Math.min(...among.map(({ validFrom }) => validFrom));
  const times = claimTimes(observedAt(latest, Math.max(...rows.map(({ revision }) => revision))), since(rows), latest);
  const aliases = distinct(rows.filter(({ kind }) => kind !== "launcher").map(({ name }) => name));
  const entity = { id, aliases, source_record_id: idKey(id), ...times };
  const { kind, target, name } = first;
  if (target === null) draft.records.entities.push({ ...entity, type: "package" });
  else {
    const domain = kind === "url" ? registrableDomain(URL.parse(target)?.hostname ?? "") : undefined;
    const properties = { kind, target: toSummary(target), ...(domain && { domain }) };
    const names = { name, hosted: { name }, aliases: distinct([...aliases, ...(domain ? [domain] : [])]) };
    draft.records.entities.push({ ...entity, ...names, type: "service", properties });
  }
  const names = distinct(shown.map((row) => row.name));
  const runtimes = distinct(shown.map(({ runtime }) => runtime));
  const versions = target === null ? distinct(shown.map(({ version }) => version ?? UNKNOWN_VERSION)) : undefined;
  draft.records.relationships.push({
    type: "RUNS_ON_ASSET",
    from: id,
    to: assetId(draft),
    properties: { names, runtimes, ...(versions && { versions }), enabled: open.some(({ enabled }) => enabled) },
    hosted: {
      properties: {
        names: names.filter(isServerName),
        runtimes: distinct(runtimes.map(hostedRuntime)),
        versions: versions && distinct(versions.map((text) => (isPlainVersion(text) ? text : UNKNOWN_VERSION))),
      },
    },
    ...times,
    valid_from: formatTime(since(shown)),
    ...(open.length === 0 && { valid_to: times.last_seen }),
  });
}

export function readServerCalls(draft: BatchDraft, { after, limit }: RevisionRange): number[] {
  const { store, records } = draft;
  const rows = store.db
    .select({ ...getTableColumns(serverCalls), runtime: sessions.runtime, session: sessions.session })
    .from(serverCalls)
    .innerJoin(sessions, eq(sessions.id, serverCalls.sessionId))
    .where(gt(serverCalls.revision, after))
    .orderBy(serverCalls.revision)
    .limit(limit)
    .all();
  for (const row of rows) {
    const { entity: to, calls, firstSeen, lastSeen, revision } = row;
    const link = { type: "RUN_CALLED_SERVER", from: sessionId(row), to };
    const times = claimTimes(observedAt(lastSeen, revision), firstSeen, lastSeen);
    if (calls > 0) records.relationships.push({ ...link, properties: { calls }, ...times });
    else records.withdrawals.push({ ...link, observed_at: times.observed_at });
  }
  for (const [id, name] of new Map(rows.map(({ entity, unknownName }) => [entity, unknownName])))
    if (name !== null) addUnknownServer(draft, id, shorten(name, MAX_NAME_LENGTH));
  return rows.map(({ revision }) => revision);
}

/** A server that no settings file names exists only through the calls to it. */
function addUnknownServer({ store, records }: BatchDraft, id: string, name: string): void {
  const { calls, firstSeen, lastSeen, revision, entity } = serverCalls;
  const total = store.db
    .select({ calls: sum(calls).mapWith(Number), first: min(firstSeen), last: max(lastSeen), revision: max(revision) })
    .from(serverCalls)
    .where(eq(entity, id))
    .get();
  const last = total?.last ?? 0;
  const times = claimTimes(observedAt(last, total?.revision ?? 0), total?.first ?? 0, last);
  const names = { name, hosted: { name }, aliases: [name], source_record_id: idKey(id) };
  if (total?.calls) records.entities.push({ id, type: "service", ...names, properties: { kind: "unknown" }, ...times });
  else records.withdrawals.push({ id, observed_at: times.observed_at });
}

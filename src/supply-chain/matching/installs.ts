/**
 * The packages that agents installed. They are read from the stored effects, and saved in a table that outlives the
 * events.
 */
import type { Store } from "../../../db/mod.ts";
import type { Effect, Outcome } from "../../contracts/mod.ts";
import { parseId } from "../../ontology/mod.ts";
import type { AdvisoryPackage } from "../advisories/mod.ts";
import { packageId } from "../advisories/mod.ts";
import { type Package, parseInstalledPackage } from "../inventory/mod.ts";
import { queuePackage } from "./queue.ts";

/** These use a project's own copy of a tool if it has one, and fetch the package only if not. */
const PACKAGE_RUNNERS = new Set(["npx", "bunx", "pnpx"]);

// These are plain SQL because every scan runs them, over all the calls of each session that it changed.

// Few calls install anything, so SQLite picks them out by their text and only those are parsed.
const SELECT_CALLS = `
  SELECT t.session_id AS session, e.id AS event, e.time, e.outcome, e.tool, e.summary, e.locator, e.held, e.effects
  FROM json_each(?) j CROSS JOIN threads t ON t.session_id = j.value CROSS JOIN events e ON e.thread_id = t.id
  WHERE e.kind = 'call' AND instr(e.effects, '"kind":"install"') ORDER BY e.seq`;
const OF_SESSIONS = "session_id IN (SELECT value FROM json_each(?))";
const HAS_EVENT = "EXISTS (SELECT 1 FROM seen JOIN events USING (seq) WHERE seen.id = event_id)";
// Only the installs that can be read again are deleted. One whose event has been pruned stays.
const DELETE_REREADABLE = `DELETE FROM installs WHERE ${OF_SESSIONS} AND ${HAS_EVENT} RETURNING ecosystem, name`;
const SELECT_WITHOUT_EVENT = `
  SELECT session_id AS session, time, outcome, maybe_local AS maybeLocal, ecosystem, name, version
  FROM installs WHERE ${OF_SESSIONS} AND NOT ${HAS_EVENT} ORDER BY time, event_id`;
const INSERT_INSTALL = `
  INSERT OR IGNORE INTO installs
    (event_id, ecosystem, name, version, wanted, maybe_local, session_id, time, outcome, tool, summary, locator)
  VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)`;

interface Call {
  session: number;
  event: string;
  time: number;
  outcome: Outcome;
  tool: string;
  summary: string;
  locator: string;
  held: number;
}

export interface Install extends Pick<Call, "session" | "time" | "outcome"> {
  package: Package;
  /** The call only ran the tool, which may have been there already. */
  maybeLocal: boolean;
}

/** `wanted` is the version, range or tag, as it was typed. */
type InstallAttempt = Install & Call & { wanted: string | undefined };
type StoredInstall = Omit<Install, "package" | "maybeLocal"> &
  AdvisoryPackage & { version: string; maybeLocal: number };

/**
 * Every attempt of these sessions to install a package. An attempt is read from its event while that exists, because
 * only the event records a denied one.
 */
export function installsBySession(store: Store, sessions: number[]): Map<number, Install[]> {
  const rows = store.sqlite.query<StoredInstall, [string]>(SELECT_WITHOUT_EVENT).all(JSON.stringify(sessions));
  const stored = rows.map(({ ecosystem, name, version, maybeLocal, ...call }): Install => {
    const id = packageId({ ecosystem, name, version: "" });
    const exact = version === "" ? undefined : packageId({ ecosystem, name, version });
    return { ...call, package: { id, version: exact }, maybeLocal: Boolean(maybeLocal) };
  });
  return Map.groupBy([...stored, ...readInstallAttempts(store, sessions)], ({ session }) => session);
}

function readInstallAttempts({ sqlite }: Store, sessions: number[]): InstallAttempt[] {
  return sqlite
    .query<Call & { effects: string }, [string]>(SELECT_CALLS)
    .all(JSON.stringify(sessions))
    .flatMap(parseInstallAttempts);
}

function parseInstallAttempts({ effects, ...call }: Call & { effects: string }): InstallAttempt[] {
  return (JSON.parse(effects) as Effect[]).flatMap((effect) => {
    const named = parseInstalledPackage(effect);
    const maybeLocal = PACKAGE_RUNNERS.has(effect.program ?? "") && effect.value === undefined;
    return named ? [{ ...call, package: named, wanted: effect.value, maybeLocal }] : [];
  });
}

/** Saves these sessions' installs again and queues their packages for matching. Call it inside `store.write`. */
export function saveInstalls(store: Store, sessions: number[]): void {
  const insert = store.sqlite.query(INSERT_INSTALL);
  const remove = store.sqlite.query<AdvisoryPackage, [string]>(DELETE_REREADABLE);
  for (const named of remove.all(JSON.stringify(sessions))) queuePackage(store, named);
  for (const install of readInstallAttempts(store, sessions)) {
    const {
      package: named,
      event,
      wanted = null,
      maybeLocal,
      session,
      time,
      outcome,
      tool,
      summary,
      locator,
    } = install;
    if (outcome === "denied" || install.held) continue;
    const [ecosystem, name] = [named.id.split(":")[1] ?? "", parseId(named.id).key];
    const version = named.version?.slice(named.version.lastIndexOf("@") + 1) ?? "";
    insert.run(event, ecosystem, name, version, wanted, maybeLocal, session, time, outcome, tool, summary, locator);
    queuePackage(store, { ecosystem, name });
  }
}

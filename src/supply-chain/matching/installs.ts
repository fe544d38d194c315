/** What agents installed: read from the stored effects, and kept in a table that outlives them. */
import type { Store } from "../../../db/mod.ts";
import type { Effect, Outcome } from "../../contracts/mod.ts";
import { parseId } from "../../ontology/mod.ts";
import type { AdvisoryPackage } from "../advisories/mod.ts";
import { type Package, packageOf } from "./installed-package.ts";
import { packageId } from "./usages.ts";

/** These use a project's own copy of a tool if it has one, and fetch the package only if not. */
const PACKAGE_RUNNERS = new Set(["npx", "bunx", "pnpx"]);

// Few calls install anything, so SQLite picks them out by their text and only those are parsed.
const CALLS = `
  SELECT t.session_id AS session, e.id AS event, e.time, e.outcome, e.tool, e.summary, e.locator, e.held, e.effects
  FROM json_each(?) j CROSS JOIN threads t ON t.session_id = j.value CROSS JOIN events e ON e.thread_id = t.id
  WHERE e.kind = 'call' AND instr(e.effects, '"kind":"install"') ORDER BY e.seq`;
const OF_SESSIONS = "session_id IN (SELECT value FROM json_each(?))";
const HAS_EVENT = "EXISTS (SELECT 1 FROM seen JOIN events USING (seq) WHERE seen.id = event_id)";
// Only what can be read again is dropped: an install whose event is gone stays.
const FORGET = `DELETE FROM installs WHERE ${OF_SESSIONS} AND ${HAS_EVENT} RETURNING ecosystem, name`;
const OUTLIVING = `
  SELECT session_id AS session, time, outcome, maybe_local AS maybeLocal, ecosystem, name, version
  FROM installs WHERE ${OF_SESSIONS} AND NOT ${HAS_EVENT} ORDER BY time, event_id`;
const KEEP = `
  INSERT OR IGNORE INTO installs
    (event_id, ecosystem, name, version, wanted, maybe_local, session_id, time, outcome, tool, summary, locator)
  VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)`;
const QUEUE = "INSERT OR IGNORE INTO match_queue (ecosystem, name) VALUES (?, ?)";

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
type Kept = Omit<Install, "package" | "maybeLocal"> & AdvisoryPackage & { version: string; maybeLocal: number };

/** Every attempt of these sessions to install a package. While its event lasts that is read, since it also tells of a denial. */
export function installsBySession(store: Store, sessions: number[]): Map<number, Install[]> {
  const rows = store.sqlite.query<Kept, [string]>(OUTLIVING).all(JSON.stringify(sessions));
  const kept = rows.map(({ ecosystem, name, version, maybeLocal, ...call }): Install => {
    const id = packageId({ ecosystem, name, version: "" });
    const exact = version === "" ? undefined : packageId({ ecosystem, name, version });
    return { ...call, package: { id, version: exact }, maybeLocal: Boolean(maybeLocal) };
  });
  return Map.groupBy([...kept, ...readInstallAttempts(store, sessions)], ({ session }) => session);
}

function readInstallAttempts({ sqlite }: Store, sessions: number[]): InstallAttempt[] {
  return sqlite
    .query<Call & { effects: string }, [string]>(CALLS)
    .all(JSON.stringify(sessions))
    .flatMap(parseInstallAttempts);
}

function parseInstallAttempts({ effects, ...call }: Call & { effects: string }): InstallAttempt[] {
  return (JSON.parse(effects) as Effect[]).flatMap((effect) => {
    const named = packageOf(effect);
    const maybeLocal = PACKAGE_RUNNERS.has(effect.program ?? "") && effect.value === undefined;
    return named ? [{ ...call, package: named, wanted: effect.value, maybeLocal }] : [];
  });
}

/** Stores these sessions' installs anew and queues their packages, in the caller's transaction. */
export function saveInstalls(store: Store, sessions: number[]): void {
  const keep = store.sqlite.query(KEEP);
  const forget = store.sqlite.query<AdvisoryPackage, [string]>(FORGET);
  for (const named of forget.all(JSON.stringify(sessions))) queuePackage(store, named);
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
    keep.run(event, ecosystem, name, version, wanted, maybeLocal, session, time, outcome, tool, summary, locator);
    queuePackage(store, { ecosystem, name });
  }
}

/** Has a package matched again. Returns 1, or 0 if it was waiting already. */
export function queuePackage({ sqlite }: Store, { ecosystem, name }: AdvisoryPackage): number {
  return sqlite.query(QUEUE).run(ecosystem, name).changes;
}

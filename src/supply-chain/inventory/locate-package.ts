import { and, eq, ne, or, type SQL, sql } from "drizzle-orm";
import { type Store, tables } from "../../../db/mod.ts";
import { formatTime, ProblemError, UsageError, visible } from "../../base/mod.ts";
import type { Asset, Installed, Outcome } from "../../contracts/mod.ts";
import { parseId } from "../../ontology/mod.ts";
import { listAssetNames, thisMachine } from "./asset-rows.ts";
import { readAsset } from "./assets.ts";
import { type DeclaredPackage, normaliseDependency } from "./dependencies.ts";
import { selectInstalled } from "./installed.ts";
import { listUnreadFiles, type UnreadFile } from "./unread-files.ts";

const { dependencies, installs, sessions } = tables;

export interface AgentInstall extends Pick<Installed, "ecosystem" | "name" | "version" | "asset"> {
  runtime: string;
  session: string;
  session_key: string | null;
  time: string;
  outcome: Outcome;
  summary: string;
}

export interface PackageSearchResult {
  /** Where the package is, or was if `until` is set. A manifest that pins no version is listed for every version. */
  installed: Installed[];
  agent_installs: AgentInstall[];
  /** The assets that the two lists mention. */
  assets: Asset[];
  /** The package may also be in any of these. */
  not_read: UnreadFile[];
}

type PackageQuery = Pick<DeclaredPackage, "name" | "version"> & { ecosystem?: string };

/**
 * Parses `name`, `name@1.2.3` or `name==1.2.3`, each with or without `ecosystem:` before it, or an ID, or a package
 * URL.
 */
function parsePackageQuery(typed: string): PackageQuery {
  const text = typed.trim();
  try {
    const bare = /^pkg(?:ver)?:/i.test(text) ? parseId(text).id.replace(/^\w+:/, "") : text;
    const [, ecosystem, name, version] = /^(?:([a-z]+|crates\.io):)?(@?[^@=\s]+)(?:(?:@|==)(\S+))?$/i.exec(bare) ?? [];
    if (name) return { ecosystem: ecosystem?.replace(/^githubactions$/i, "github"), name, version };
  } catch (error) {
    if (!(error instanceof ProblemError)) throw error;
  }
  throw new UsageError(`Cannot use "${visible(typed)}" for a package: try NAME, NAME@VERSION or a package URL.`);
}

/** Go writes a `v` before a version, and others may. An action's floating tag or commit may be the release too. */
function mayBeVersion({ version }: typeof dependencies | typeof installs, ecosystem: string, wanted: string): SQL {
  const bare = wanted.replace(/^v(?=\d)/, "");
  const exact = sql`${version} IN (${bare}, ${`v${bare}`}, '')`;
  if (ecosystem !== "github") return exact;
  return sql`(${exact} OR instr(${bare}, ${version} || '.') = 1 OR length(${version}) >= 40)`;
}

/** Each ecosystem normalises names differently, so there is one condition for each. */
function matchesQuery(store: Store, table: typeof dependencies | typeof installs, query: PackageQuery): SQL {
  const known = store.db.selectDistinct({ ecosystem: table.ecosystem }).from(table).all();
  const tests = (query.ecosystem ? [{ ecosystem: query.ecosystem }] : known).map(({ ecosystem }) => {
    const { ecosystem: kind, name, version } = normaliseDependency({ ...query, ecosystem }) ?? {};
    if (kind === undefined) return undefined;
    const pinned = query.version === undefined ? undefined : mayBeVersion(table, kind, version ?? "");
    return and(eq(table.ecosystem, kind), sql`lower(${table.name}) = lower(${name})`, pinned);
  });
  return or(...tests) ?? sql`0`;
}

/** Finds where a package is installed, which agents installed it, and who owns those machines. */
export function locatePackage(store: Store, typed: string): PackageSearchResult {
  const query = parsePackageQuery(typed);
  if (query.version !== undefined && /^[\^~<>=*]|\.[x*]$|^\D+$/.test(query.version)) {
    throw new UsageError(`Cannot look for "${visible(typed)}": give one exact version, or none to see them all.`);
  }
  return store.read(() => {
    const machine = thisMachine(store);
    const rows = selectInstalled(store, matchesQuery(store, dependencies, query));
    const calls = store.db
      .select()
      .from(installs)
      .innerJoin(sessions, eq(sessions.id, installs.sessionId))
      .where(and(matchesQuery(store, installs, query), ne(installs.outcome, "denied")))
      .orderBy(installs.time)
      .all();
    const assetIds = new Set([...rows.map(({ asset }) => asset), ...(calls.length > 0 ? [machine.id] : [])]);
    return {
      installed: rows.map(({ item }) => item),
      agent_installs: calls.map(
        ({ installs: { ecosystem, name, version, time, outcome, summary }, sessions: run }) => ({
          ecosystem,
          name,
          version: version || null,
          asset: machine.name,
          runtime: run.runtime,
          session: run.session,
          session_key: run.key,
          time: formatTime(time),
          outcome,
          summary,
        }),
      ),
      not_read: listUnreadFiles(store),
      assets: listAssetNames(store).flatMap((asset) => (assetIds.has(asset.id) ? readAsset(store, asset) : [])),
    };
  });
}

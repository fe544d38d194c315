import type { TableReader } from "./records.ts";

/**
 * The source tables in the order of projection, so that the other end of a relationship has usually arrived before it.
 * A reader is loaded on first use, because it loads the ontology, which takes longer than the rest of a scan that finds
 * nothing new.
 */
export const READERS = {
  machine: (): TableReader => require("./tables/machine.ts").readMachine,
  assets: (): TableReader => require("./tables/assets.ts").readAssets,
  manifests: (): TableReader => require("./tables/manifests.ts").readManifests,
  dependencies: (): TableReader => require("./tables/manifests.ts").readDependencies,
  builds: (): TableReader => require("./tables/builds.ts").readBuilds,
  sessions: (): TableReader => require("./tables/sessions.ts").readSessions,
  agent_servers: (): TableReader => require("./tables/servers.ts").readServers,
  server_calls: (): TableReader => require("./tables/servers.ts").readServerCalls,
  releases: (): TableReader => require("./tables/releases.ts").readReleases,
  candidates: (): TableReader => require("./tables/releases.ts").readCandidates,
  matched_advisories: (): TableReader => require("./tables/advisories.ts").readAdvisories,
  findings: (): TableReader => require("./tables/findings.ts").readFindings,
  package_findings: (): TableReader => require("./tables/unpinned-findings.ts").readUnpinnedFindings,
  alerts: (): TableReader => require("./tables/alerts.ts").readAlerts,
  cases: (): TableReader => require("./tables/cases.ts").readCases,
  actions: (): TableReader => require("./tables/actions.ts").readActions,
};

export type SourceTable = keyof typeof READERS;
export const SOURCE_TABLES = Object.keys(READERS) as readonly SourceTable[];

/** SQL for a source's rows. Of the packages' findings only the unpinned are read, and `findings` has their revisions. */
export function rowsOf(table: SourceTable): string {
  return table === "package_findings" ? `${table} CROSS JOIN findings ON id = finding_id AND version = ''` : table;
}

export function byTable<T>(value: (table: SourceTable) => T): Record<SourceTable, T> {
  return Object.fromEntries(SOURCE_TABLES.map((table) => [table, value(table)])) as Record<SourceTable, T>;
}

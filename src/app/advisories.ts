/** Importing advisories from files. */
import { appendAudit } from "../audit/mod.ts";
import { collectGarbageIfLarge } from "../scan/mod.ts";
import { type ImportResult, importAdvisories, type MatchResult } from "../supply-chain/mod.ts";
import { afterChange } from "./after-change.ts";
import type { App } from "./app.ts";

/**
 * IDs arrive in no order, so every batch rewrites the same index pages. A larger page cache and write-ahead log avoid
 * most of that.
 */
const CACHE_KIB = 32 * 1024;
const WAL_PAGES = 32_000;

export interface AdvisoryImportResult extends ImportResult {
  findings: MatchResult;
}

/** Imports what can be read, matches it against the packages that we have, and gives the guard any new malware. */
export async function importAdvisoryFiles(
  app: App,
  paths: readonly string[],
  { actor }: { actor: string },
): Promise<AdvisoryImportResult> {
  const { store, config, warn } = app;
  store.sqlite.run(`PRAGMA cache_size = -${CACHE_KIB}`);
  store.sqlite.run(`PRAGMA wal_autocheckpoint = ${WAL_PAGES}`);
  const result = await importAdvisories(store, paths, { pause: collectGarbageIfLarge });
  const { records, kev, epss, failed } = result;
  if (kev.removed > 0 || [records, kev, epss].some(({ added, updated }) => added + updated > 0)) {
    const detail = { records, kev, epss, failed };
    await app.write(() => appendAudit(store, { actor, action: "advisories.import", subject: "advisories", detail }));
  }
  // The result counts the findings, so a failure to match must be an error and not the warning of `app.afterChange`.
  return {
    ...result,
    findings: await afterChange(store, config, { warn, strict: true, pause: collectGarbageIfLarge }),
  };
}

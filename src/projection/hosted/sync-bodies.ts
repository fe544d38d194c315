import { ONTOLOGY_LIMITS, SCHEMA_VERSION, type SyncBody } from "../../contracts/mod.ts";
import { runnerSource } from "../../ontology/mod.ts";
import { planAccepted } from "../batch.ts";
import { countRecords, LISTS, newRecords, type Records } from "../records.ts";
import type { HostedOptions } from "./destination.ts";

/**
 * Splits records into parts within a sync's record limits and `maxBytes`. Duplicates are dropped, and each record is
 * measured as the JSON that will be sent.
 */
function* splitBySize(records: Records, maxBytes: number): Generator<Records> {
  let [part, bytes] = [newRecords(), 0];
  for (const list of LISTS) {
    for (const text of new Set(records[list].map((record) => JSON.stringify(record)))) {
      const size = Buffer.byteLength(text) + 1;
      if (part[list].length === ONTOLOGY_LIMITS.batch[list] || bytes + size > maxBytes) {
        yield part;
        [part, bytes] = [newRecords(), 0];
      }
      part[list].push(JSON.parse(text));
      bytes += size;
    }
  }
  yield part;
}

/**
 * Builds sync bodies that the edge will accept. A record that it would reject is left out, so the others still arrive.
 */
export function buildSyncBodies(records: Records, { workspace, runner }: HostedOptions): SyncBody[] {
  const header = { schema_version: SCHEMA_VERSION, workspace, source: runnerSource(runner) } as const;
  const maxBytes = ONTOLOGY_LIMITS.batchBytes - Buffer.byteLength(JSON.stringify({ ...header, ...newRecords() }));
  return [...splitBySize(records, maxBytes)]
    .map((part) => planAccepted(part, workspace).kept)
    .filter((part) => countRecords(part) > 0)
    .map((part) => ({ ...header, ...part }));
}

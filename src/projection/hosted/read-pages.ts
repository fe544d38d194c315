import type { Store } from "../../../db/mod.ts";
import { latestRevision, storedPositions, writeCheckpoint } from "../checkpoints.ts";
import { assetId, type BatchDraft, newDraft, type TableReader } from "../records.ts";
import { READERS, SOURCE_TABLES, type SourceTable } from "../sources.ts";
import { latestChange, readCorrections } from "./corrections.ts";
import { destinationKey, type HostedOptions, type HostedPage } from "./destination.ts";
import { buildSyncBodies } from "./sync-bodies.ts";
import { toHostedRecords } from "./translate.ts";

/** The source rows in one page, from all tables together. An ordinary cycle's changes fit in one request. */
const PAGE_ROWS = 100;
/** Below revision 0, so that a machine on which nothing has happened is still announced. */
const BEFORE_FIRST_REVISION = -1;
const SERVER_TABLES: SourceTable[] = ["agent_servers", "server_calls", "package_findings"];

interface ChangeSource {
  /** The name of its checkpoint. It includes the workspace and the runner's name, so changing either starts afresh. */
  name: string;
  /** Fixed at the start, so that a scan which keeps writing cannot keep the pages coming. */
  end: number;
  read: TableReader;
}

function listSources(store: Store, { workspace, runner, withoutServers }: HostedOptions): ChangeSource[] {
  const tables = SOURCE_TABLES.filter((name) => !(withoutServers && SERVER_TABLES.includes(name)));
  const sources: ChangeSource[] = tables.map((name) => ({
    name,
    end: latestRevision(store, name),
    read: name === "machine" ? readMachineOrPlaceholder : READERS[name](),
  }));
  sources.push({
    name: "changes",
    end: latestChange(store),
    read: (draft, page) => readCorrections(draft, page, workspace),
  });
  return sources.map((source) => ({ ...source, name: `${source.name} ${runner} ${workspace}` }));
}

/**
 * A machine with no sessions has no times of its own, so it is sent without any and the edge uses the time of receipt.
 */
const readMachineOrPlaceholder: TableReader = (draft, page) => {
  const revisions = READERS.machine()(draft, page);
  if (revisions.length === 0) draft.records.entities.push({ id: assetId(draft), type: "asset" });
  return revisions;
};

/** Reads the next page after `positions`, and advances them. */
function readPage(draft: BatchDraft, sources: ChangeSource[], positions: Map<string, number>): void {
  let limit = PAGE_ROWS;
  for (const { name, end, read } of sources) {
    const after = positions.get(name) ?? BEFORE_FIRST_REVISION;
    if (after >= end || limit === 0) continue;
    const revisions = read(draft, { after, limit });
    const last = revisions.at(-1) ?? end;
    positions.set(name, revisions.length < limit ? Math.max(last, end) : last);
    limit -= revisions.length;
  }
}

export function* readPages(store: Store, options: HostedOptions): Generator<HostedPage> {
  const key = destinationKey(options.destination);
  const sources = listSources(store, options);
  const positions = storedPositions(store, key);
  while (sources.some(({ name, end }) => (positions.get(name) ?? BEFORE_FIRST_REVISION) < end)) {
    const draft = newDraft(store);
    const records = store.read(() => {
      readPage(draft, sources, positions);
      return toHostedRecords(draft, options.runner);
    });
    const bodies = buildSyncBodies(records, options);
    // None of these rows may be sent. Their checkpoints advance with the next page that has something to send.
    if (bodies.length === 0) continue;
    const reached = [...positions];
    yield {
      bodies,
      advance: () => {
        for (const [table, position] of reached) writeCheckpoint(store, key, { table, position });
      },
    };
  }
}

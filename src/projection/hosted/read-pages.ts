import type { Store } from "../../../db/mod.ts";
import { latestRevision, storedPositions, writeCheckpoint } from "../checkpoints.ts";
import { assetId, type BatchDraft, newDraft, type TableReader } from "../records.ts";
import { READERS, SOURCE_TABLES } from "../sources.ts";
import { latestChange, readCorrections } from "./corrections.ts";
import { destinationKey, type HostedOptions, type HostedPage } from "./destination.ts";
import { buildSyncBodies } from "./sync-bodies.ts";
import { toHostedRecords } from "./translate.ts";

/** Source rows in a page, from all tables together: an ordinary cycle's changes go in one request. */
const PAGE_ROWS = 100;
/** Below revision 0, so that a machine on which nothing has happened is still announced. */
const BEFORE_FIRST_REVISION = -1;

interface ChangeSource {
  /** Its checkpoint. Another workspace or another name for the machine starts afresh. */
  name: string;
  /** Fixed at the start, so that a scan which keeps writing cannot keep the pages coming. */
  end: number;
  read: TableReader;
}

function listSources(store: Store, { workspace, runner }: HostedOptions): ChangeSource[] {
  const sources: ChangeSource[] = SOURCE_TABLES.map((name) => ({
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

/** A machine with no sessions has no times of its own, so the edge dates it on receipt. */
const readMachineOrPlaceholder: TableReader = (draft, page) => {
  const revisions = READERS.machine()(draft, page);
  if (revisions.length === 0) draft.records.entities.push({ id: assetId(draft), type: "asset" });
  return revisions;
};

/** Reads on from `positions`, which it moves. */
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
    // Rows of which nothing may leave are passed along with the next page that has something.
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

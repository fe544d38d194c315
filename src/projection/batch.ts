import type { Store } from "../../db/mod.ts";
import { ProblemError, type Statement } from "../base/mod.ts";
import { ONTOLOGY_LIMITS, SCHEMA_VERSION } from "../contracts/mod.ts";
import { planSync, type WriteContext } from "../ontology/mod.ts";
import { LOCAL_SOURCE, PROJECTION_ACTOR } from "./claimant.ts";
import { countRecords, LISTS, newDraft, newRecords, type Records, type RevisionRange } from "./records.ts";
import { READERS, type SourceTable } from "./sources.ts";

export interface Batch {
  statements: Statement[];
  rows: number;
  /** The revision of its last row. */
  position: number | undefined;
  leftOut: number;
}

/** Reads a table's next rows from one snapshot, and works out the statements that put them into the ontology. */
export function planBatch(store: Store, table: SourceTable, page: RevisionRange & { workspace: string }): Batch {
  const draft = newDraft(store);
  const read = READERS[table]();
  const revisions = store.read(() => read(draft, page));
  const batch: Batch = { statements: [], rows: revisions.length, position: revisions.at(-1), leftOut: 0 };
  for (const part of splitRecords(draft.records)) {
    const { kept, statements } = planAccepted(part, page.workspace);
    batch.leftOut += countRecords(part) - countRecords(kept);
    batch.statements.push(...statements);
  }
  return batch;
}

/** The records of one body that the ontology accepts, and the statements that write them. */
export function planAccepted(part: Records, workspace: string): { kept: Records; statements: Statement[] } {
  const writer: WriteContext = { workspace, receivedAt: Date.now(), actor: PROJECTION_ACTOR };
  const whole = tryPlan(part, writer);
  if (whole) return { kept: part, statements: whole };
  // The ontology accepts a body whole or not at all, so each record is tried alone to find the bad ones.
  const kept = mapLists((list) => part[list].filter((record) => tryPlan({ [list]: [record] }, writer)));
  return { kept, statements: plan(kept, writer) };
}

function plan(records: Partial<Records>, writer: WriteContext): Statement[] {
  const header = { schema_version: SCHEMA_VERSION, workspace: writer.workspace, source: LOCAL_SOURCE };
  return planSync({ ...header, entities: [], relationships: [], ...records }, writer);
}

function tryPlan(records: Partial<Records>, writer: WriteContext): Statement[] | undefined {
  try {
    return plan(records, writer);
  } catch (error) {
    if (error instanceof ProblemError) return undefined;
    throw error;
  }
}

/** Splits records into as many bodies as the limits of a sync require. */
function* splitRecords(records: Records): Generator<Records> {
  const limits = ONTOLOGY_LIMITS.batch;
  for (let index = 0; ; index++) {
    const part = mapLists((list) => records[list].slice(index * limits[list], (index + 1) * limits[list]));
    if (countRecords(part) === 0) return;
    yield part;
  }
}

/** `pick` returns some of the named list's own records. */
function mapLists(pick: (list: keyof Records) => unknown[]): Records {
  return { ...newRecords(), ...Object.fromEntries(LISTS.map((list) => [list, pick(list)])) };
}

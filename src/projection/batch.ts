import type { Store } from "../../db/mod.ts";
import { ProblemError, type Statement } from "../base/mod.ts";
import { ONTOLOGY_LIMITS, SCHEMA_VERSION } from "../contracts/mod.ts";
import { planSync, type Writer } from "../ontology/mod.ts";
import { LISTS, newDraft, newRecords, type Page, PROJECTOR, type Records, SOURCE, sizeOf } from "./records.ts";
import { READERS, type SourceTable } from "./sources.ts";

export interface Batch {
  statements: Statement[];
  rows: number;
  /** The revision of its last row. */
  position: number | undefined;
  leftOut: number;
}

/** Reads a table's next rows from one snapshot, and works out the statements that put them into the ontology. */
export function planBatch(store: Store, table: SourceTable, page: Page & { workspace: string }): Batch {
  const draft = newDraft(store);
  const read = READERS[table]();
  const revisions = store.read(() => read(draft, page));
  const batch: Batch = { statements: [], rows: revisions.length, position: revisions.at(-1), leftOut: 0 };
  for (const part of partsOf(draft.records)) {
    const { kept, statements } = planAccepted(part, page.workspace);
    batch.leftOut += sizeOf(part) - sizeOf(kept);
    batch.statements.push(...statements);
  }
  return batch;
}

/** Those of one body's records that the ontology takes, and the statements that put them in. */
export function planAccepted(part: Records, workspace: string): { kept: Records; statements: Statement[] } {
  const writer: Writer = { workspace, receivedAt: Date.now(), actor: PROJECTOR };
  const whole = tryPlan(part, writer);
  if (whole) return { kept: part, statements: whole };
  // The ontology takes a body whole or not at all, so each record is offered alone to find those that it refuses.
  const kept = mapLists((list) => part[list].filter((record) => tryPlan({ [list]: [record] }, writer)));
  return { kept, statements: plan(kept, writer) };
}

function plan(records: Partial<Records>, writer: Writer): Statement[] {
  const heading = { schema_version: SCHEMA_VERSION, workspace: writer.workspace, source: SOURCE };
  return planSync({ ...heading, entities: [], relationships: [], ...records }, writer);
}

function tryPlan(records: Partial<Records>, writer: Writer): Statement[] | undefined {
  try {
    return plan(records, writer);
  } catch (error) {
    if (error instanceof ProblemError) return undefined;
    throw error;
  }
}

/** Cuts records into as many bodies as the limits of a sync call for. */
function* partsOf(records: Records): Generator<Records> {
  const most = ONTOLOGY_LIMITS.batch;
  for (let index = 0; ; index++) {
    const part = mapLists((list) => records[list].slice(index * most[list], (index + 1) * most[list]));
    if (sizeOf(part) === 0) return;
    yield part;
  }
}

/** `pick` returns some of the named list's own records. */
function mapLists(pick: (list: keyof Records) => unknown[]): Records {
  return { ...newRecords(), ...Object.fromEntries(LISTS.map((list) => [list, pick(list)])) };
}

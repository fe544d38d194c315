import { readMeta, type Store } from "../../db/mod.ts";
import { ONTOLOGY_LIMITS, ProblemError, SCHEMA_VERSION, type Statement } from "../contracts/mod.ts";
import { planSync, type Writer } from "../ontology/mod.ts";
import type { SourceTable } from "./checkpoints.ts";
import { LISTS, newRecords, type Page, type Records, type TableReader } from "./records.ts";
import { readAlerts } from "./tables/alerts.ts";
import { readFindings } from "./tables/findings.ts";
import { readMachine } from "./tables/machine.ts";
import { readSessions } from "./tables/sessions.ts";

/** The source of every projected claim. */
const SOURCE = "secops";

const READERS: Record<SourceTable, TableReader> = {
  machine: readMachine,
  sessions: readSessions,
  findings: readFindings,
  alerts: readAlerts,
};

export interface Batch {
  statements: Statement[];
  rows: number;
  /** The revision of its last row. */
  position: number | undefined;
  leftOut: number;
}

/** Reads a table's next rows from one snapshot, and works out the statements that put them into the ontology. */
export function planBatch(store: Store, table: SourceTable, page: Page & { workspace: string }): Batch {
  const records = newRecords();
  const draft = { store, records, assetKey: readMeta(store, "asset_key") ?? "" };
  const revisions = store.read(() => READERS[table](draft, page));
  const writer: Writer = { workspace: page.workspace, receivedAt: Date.now(), actor: "projection" };
  const batch: Batch = { statements: [], rows: revisions.length, position: revisions.at(-1), leftOut: 0 };

  for (const part of partsOf(records)) {
    const whole = tryPlan(part, writer);
    if (whole) {
      batch.statements.push(...whole);
      continue;
    }
    // The ontology takes a body whole or not at all, so each record is offered alone to find those that it refuses.
    const kept = mapLists((list) => part[list].filter((record) => tryPlan({ [list]: [record] }, writer)));
    batch.leftOut += sizeOf(part) - sizeOf(kept);
    batch.statements.push(...plan(kept, writer));
  }
  return batch;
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

function sizeOf(records: Records): number {
  return LISTS.reduce((size, list) => size + records[list].length, 0);
}

/** The stage of a scan that finds out whether the guard is judging. Each outage becomes a record, for the rules. */
import { readNumber, type Store } from "../../../db/mod.ts";
import { SecopsError } from "../../base/mod.ts";
import { redact } from "../../base/redact/mod.ts";
import type { Config } from "../../base/settings/mod.ts";
import type { RecordEvent } from "../../contracts/mod.ts";
import { type GuardInstallation, readInstallations } from "../../guard/install/mod.ts";
import { emptyBatch, findGuardReach, JudgedCallRecord, RUNTIMES } from "../../runtimes/mod.ts";
import { BatchWriter } from "../batch-writer.ts";
import { cleanLocator } from "../clean.ts";
import type { ScanContext } from "../context.ts";
import { addSigns } from "./outages.ts";
import { findHookErrors, findUnjudgedCalls, isInReach, type Sign } from "./signs.ts";
import { type RuntimeState, readState, saveState } from "./state.ts";

interface RuntimeCheck {
  runtime: string;
  installation: GuardInstallation | undefined;
  errors: Sign[];
  /** Sessions up to this revision have been compared. */
  revision: number;
}

/** If the guard's files cannot be read it only warns, and the next scan makes up for it. */
export async function checkGuards(store: Store, config: Config, scan: ScanContext): Promise<void> {
  const state = readState(store);
  const [seq, revision] = [readNumber(store, "event_seq"), readNumber(store, "revision")];
  const events: RecordEvent[] = [];
  try {
    const installations = readInstallations(config.dataDir);
    const errors = findHookErrors(store, state.seq);
    for (const { name: runtime } of RUNTIMES) {
      if (!installations.has(runtime) && !errors.has(runtime)) continue;
      const own = state.runtimes[runtime] ?? {};
      state.runtimes[runtime] = own;
      const check = { runtime, installation: installations.get(runtime), errors: errors.get(runtime) ?? [] };
      events.push(...(await checkRuntime(store, config, { ...check, revision: state.revision }, own)));
    }
  } catch (error) {
    if (!(error instanceof SecopsError)) throw error;
    scan.observer.warn?.(`The guard was not checked. ${redact(error.message)}`);
    return;
  }
  if (events.length > 0) {
    const writer = new BatchWriter(store, scan);
    writer.add({ ...emptyBatch(), events });
    writer.commit();
  }
  // If the scan is killed before this, the next one makes the same records, which are stored once.
  saveState(store, { ...state, seq, revision });
}

/** Updates `state`, and returns the records of new outages. */
async function checkRuntime(
  store: Store,
  config: Config,
  { runtime, installation, errors, revision }: RuntimeCheck,
  state: RuntimeState,
): Promise<RecordEvent[]> {
  const record = new JudgedCallRecord(config.dataDir, runtime);
  const found = installation && (await findGuardReach(runtime, installation.files, config));
  const reach = found && { ...found, folders: found.folders.map(cleanLocator) };
  const isOurs = (sign: Sign): boolean => reach !== undefined && isInReach(sign, reach);

  // A hook's error is plain evidence wherever it is read, but says nothing of a guard that was installed elsewhere.
  const other = addSigns(
    state.otherOutage,
    errors.filter((sign) => !isOurs(sign)),
    { runtime, record },
  );
  state.otherOutage = other.outage;
  if (!reach) return other.events;

  notePruning(state, record);
  const installedAt = Date.parse(installation.since);
  const guard = { ...reach, runtime, record, since: Math.max(installedAt, state.completeFrom ?? 0) };
  const signs = [
    ...errors.filter((sign) => isOurs(sign) && sign.time >= installedAt),
    ...findUnjudgedCalls(store, guard, revision),
  ];
  const own = addSigns(state.outage, signs, { runtime, record, installedAt });
  state.outage = own.outage;
  return [...other.events, ...own.events];
}

/** Nothing can be said of the calls whose entries may have been dropped, by the guard or by hand. */
function notePruning(state: RuntimeState, record: JudgedCallRecord): void {
  const isGone = state.oldestFile !== undefined && !record.names.includes(state.oldestFile);
  if (isGone || record.isFull) state.completeFrom = Math.min(record.start ?? Infinity, Date.now());
  state.oldestFile = record.names[0];
}

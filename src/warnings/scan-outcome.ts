/** How the last scan ended. A scan marks its start, so that one which is killed counts as failed. */
import { explainStoreError, isLockHeld } from "../../db/mod.ts";
import { messageOf } from "../base/mod.ts";
import { readMarker, removeMarker, setMarker } from "./markers.ts";
import { type Cause, clearWarning, setWarning } from "./raised.ts";

const SCANNING = "scanning";
const KILLED = "It was stopped before it ended, as by Ctrl-C, a kill, a lack of memory or a power cut";

export interface ScanAttempt {
  /** False if it only evaluates what is stored. Its success then says nothing about a scan that reads. */
  readsSources: boolean;
  /** A scan that this ends has not failed. */
  signal?: AbortSignal;
}

/** Runs a scan and records how it ended. The caller holds the scan lock. */
export async function trackScan<Result>(
  dbPath: string,
  { readsSources, signal }: ScanAttempt,
  scan: () => Promise<Result>,
): Promise<Result> {
  const name = readsSources ? "scan_failed" : "scan_failed.stored";
  const unfinished = readMarker(dbPath, SCANNING);
  if (unfinished)
    setWarning(dbPath, unfinished.text === "scan_failed.stored" ? unfinished.text : "scan_failed", KILLED);
  setMarker(dbPath, SCANNING, name);
  try {
    const result = await scan();
    if (readsSources) clearWarning(dbPath, "scan_failed");
    else setWarning(dbPath, name, undefined);
    return result;
  } catch (error) {
    if (!signal?.aborted) setWarning(dbPath, name, messageOf(explainStoreError(error, dbPath)));
    throw error;
  } finally {
    removeMarker(dbPath, SCANNING);
  }
}

export function findKilledScan(dbPath: string): Cause[] {
  const started = readMarker(dbPath, SCANNING);
  if (!started || isLockHeld({ path: dbPath }, "scan")) return [];
  // The scan may have ended, and another begun, since the marker was read.
  const isSame = readMarker(dbPath, SCANNING)?.since === started.since;
  return isSame ? [{ code: "scan_failed", since: started.since, detail: KILLED }] : [];
}

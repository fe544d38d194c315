/** The policy that a scan runs under. */
import { messageOf } from "../base/mod.ts";
import { type LoadedPolicy, loadPolicy } from "../detection/rules/mod.ts";
import { type StoreLocation, setWarning } from "../warnings/mod.ts";

/** The last policy that this thread loaded from each data folder. */
const lastGood = new Map<string, LoadedPolicy>();

export interface ScanPolicy extends LoadedPolicy {
  /** The files are broken, and this is the last policy that they held. */
  isKept: boolean;
}

/** Throws if the files are broken, unless `keepsPolicy` is set and they were loaded before. */
export async function loadScanPolicy({ dataDir, dbPath }: StoreLocation, keepsPolicy = false): Promise<ScanPolicy> {
  try {
    const loaded = await loadPolicy(dataDir);
    lastGood.set(dataDir, loaded);
    setWarning(dbPath, "policy_not_loaded", undefined);
    return { ...loaded, isKept: false };
  } catch (error) {
    const kept = keepsPolicy && lastGood.get(dataDir);
    const note = kept ? ". Scans go on with the last good policy" : "";
    setWarning(dbPath, "policy_not_loaded", `${messageOf(error)}${note}`);
    if (!kept) throw error;
    return { ...kept, isKept: true };
  }
}

/** For a caller whose first scan may come much later. That scan reports a failure. */
export async function rememberPolicy(dataDir: string): Promise<void> {
  const loaded = await loadPolicy(dataDir).catch(() => undefined);
  if (loaded) lastGood.set(dataDir, loaded);
}

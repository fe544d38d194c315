/** Writes the guard's policy file. */
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import type { Store } from "../../../db/mod.ts";
import { replaceFile } from "../../base/files/mod.ts";
import { messageOf } from "../../base/mod.ts";
import { type Config, loadConfig } from "../../base/settings/mod.ts";
import { loadPolicy } from "../../detection/rules/mod.ts";
import { isPolicyReviewed } from "../../findings/mod.ts";
import { advisoriesRevision } from "../../supply-chain/mod.ts";
import { type GuardPolicy, type GuardSettings, guardPolicyPath, readGuardPolicy } from "../policy-file.ts";
import { checkedPart, layOutPolicy } from "../policy-layout.ts";
import { currentPolicy } from "./current-policy.ts";
import { maliciousPackages } from "./malicious-packages.ts";

export interface ExportedPolicy {
  path: string;
  settings: GuardSettings;
  rules: number;
  malicious_packages: number;
}

function readEarlierExport(dataDir: string): GuardPolicy | undefined {
  try {
    return readGuardPolicy(dataDir);
  } catch {
    return undefined;
  }
}

function currentMaliciousPackages(store: Store, known: GuardPolicy["malicious"]): GuardPolicy["malicious"] {
  const revision = advisoriesRevision(store);
  const isCurrent = known?.revision === revision && known.store === store.path;
  return isCurrent ? known : { revision, store: store.path, packages: maliciousPackages(store) };
}

async function writePolicy(
  config: Config,
  { store, keepsSettings, keepsRules }: WriteOptions,
): Promise<ExportedPolicy> {
  const earlier = readEarlierExport(config.dataDir);
  const file =
    keepsRules && earlier ? { ...earlier } : await currentPolicy(config, keepsSettings ? earlier?.settings : undefined);
  file.malicious = store ? currentMaliciousPackages(store, earlier?.malicious) : earlier?.malicious;
  const path = guardPolicyPath(config.dataDir);
  const text = layOutPolicy(file);
  if (!earlier || text !== readFileSync(path, "utf8")) replaceFile(path, [text]);
  const { settings, policy, malicious } = file;
  return { path, settings, rules: policy.rules.length, malicious_packages: malicious?.packages.length ?? 0 };
}

interface WriteOptions {
  store: Store | undefined;
  keepsSettings: boolean;
  keepsRules?: boolean;
}

/**
 * Without a store, the known-malicious packages stay as they were until the next scan. With `keepsSettings`, a setting
 * that is not set keeps its exported value.
 */
export function exportGuardPolicy(
  config: Config,
  store?: Store,
  { keepsSettings = false } = {},
): Promise<ExportedPolicy> {
  return writePolicy(config, { store, keepsSettings });
}

/** Whether a refresh would leave the file as it is. Throws if the file or the policy cannot be read. */
export async function isGuardPolicyCurrent(config: Config, store?: Store): Promise<boolean> {
  const { malicious, ...earlier } = readGuardPolicy(config.dataDir);
  const file = await currentPolicy(loadConfig(config, { HOME: config.home }), earlier.settings);
  const hasPackages = !store || (malicious?.revision ?? 0) === advisoriesRevision(store);
  // The hook trusts the layout of a file whose checksum is right, so there the very text must be as we would write it.
  const bytes = readFileSync(guardPolicyPath(config.dataDir));
  const text = checkedPart(bytes) ? bytes.toString() : layOutPolicy({ ...earlier, malicious });
  return hasPackages && text === layOutPolicy({ ...file, malicious });
}

/** A store that `--db-path` names, such as a backup, must not replace the packages that another store supplied. */
function suppliesPackages(store: Store, { dataDir }: Config): boolean {
  return store.path === (readEarlierExport(dataDir)?.malicious?.store ?? join(dataDir, "secops.db"));
}

/**
 * Brings the file up to date, if there is one. The environment is ignored, because otherwise anyone who runs a scan,
 * including the agent, could lower the mode. A setting that is in neither settings file keeps its exported value. A
 * policy that was edited by hand waits for the scan that reports the edit. A failure causes only a warning.
 */
export async function refreshGuardPolicy(
  store: Store,
  config: Config,
  { warn, isScan }: { warn(message: string): void; isScan: boolean },
): Promise<void> {
  if (!existsSync(guardPolicyPath(config.dataDir))) return;
  try {
    await writePolicy(loadConfig(config, { HOME: config.home }), {
      store: isScan || suppliesPackages(store, config) ? store : undefined,
      keepsSettings: true,
      keepsRules: !isScan && !isPolicyReviewed(store, await loadPolicy(config.dataDir)),
    });
  } catch (error) {
    warn(`The guard's policy could not be updated, so it keeps the previous one. ${messageOf(error)}`);
  }
}

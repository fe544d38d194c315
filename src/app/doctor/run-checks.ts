/** Runs every check, and removes secrets from the results. */
import { explainStoreError, inspectStore, isBlankStore, type Store } from "../../../db/mod.ts";
import { messageOf } from "../../base/mod.ts";
import type { Config } from "../../base/settings/mod.ts";
import { createScrubber, scrubAndShorten } from "../../base/settings/mod.ts";
import { type ActiveSetting, listActiveSettings } from "./active-settings.ts";
import { type CheckContext, type CheckOutcome, type CheckResult, problem } from "./check.ts";
import { checkDisk, checkPermissions } from "./data-folder.ts";
import { checkEdge } from "./edge.ts";
import { checkGuard } from "./guard.ts";
import { checkPolicy } from "./policy.ts";
import { checkChat, checkSettings } from "./settings.ts";
import { checkAudit, checkDeliveries, checkScans, checkStore, checkWarnings } from "./store.ts";
import { checkTelemetry } from "./telemetry.ts";

const MAX_TEXT_LENGTH = 1000;
const FIX_ERROR = "Fix this error and run doctor again";
const FIX_OR_RESTORE = "Fix this error, or restore a backup";

type Check = (context: CheckContext) => Iterable<CheckOutcome> | AsyncIterable<CheckOutcome>;

/** The checks in the order shown, each with the fix to suggest if it throws. */
const CHECKS: [name: string, check: Check, fix: string][] = [
  ["telemetry", checkTelemetry, FIX_ERROR],
  ["store", checkStore, FIX_OR_RESTORE],
  ["audit", checkAudit, FIX_OR_RESTORE],
  ["scans", checkScans, FIX_OR_RESTORE],
  ["warnings", checkWarnings, FIX_OR_RESTORE],
  ["modes", checkPermissions, FIX_ERROR],
  ["disk", checkDisk, FIX_ERROR],
  ["settings", checkSettings, FIX_ERROR],
  ["policy", checkPolicy, FIX_ERROR],
  ["guard", checkGuard, FIX_ERROR],
  ["chat", checkChat, FIX_ERROR],
  ["edge", checkEdge, FIX_ERROR],
  ["deliveries", checkDeliveries, FIX_OR_RESTORE],
];

export interface CheckReport {
  settings: ActiveSetting[];
  checks: CheckResult[];
}

export async function runChecks(config: Config, options: Omit<CheckContext, "config" | "store">): Promise<CheckReport> {
  const scrub = createScrubber(config);
  const sanitise = (text: string): string => scrubAndShorten(scrub, text, MAX_TEXT_LENGTH);
  using store = openReadableStore(config);
  const checks: CheckResult[] = [];
  for (const [name, check, fixOnError] of CHECKS) {
    const add = ({ state, message, fix }: CheckOutcome): number =>
      checks.push({ check: name, state, message: sanitise(message), fix: fix && sanitise(fix) });
    try {
      for await (const outcome of check({ ...options, config, store })) add(outcome);
    } catch (error) {
      add(problem(messageOf(explainStoreError(error, config.dbPath)), fixOnError));
    }
  }
  const settings = listActiveSettings(config).map((setting) => ({ ...setting, value: sanitise(setting.value) }));
  return { settings, checks };
}

/** Undefined if the store cannot be read as it is. `checkStore` reports why. */
function openReadableStore({ dbPath }: Config): Store | undefined {
  try {
    if (isBlankStore(dbPath)) return undefined;
    const store = inspectStore(dbPath);
    if (store.current) return store;
    store[Symbol.dispose]();
    return undefined;
  } catch {
    return undefined;
  }
}

/** Runs every check, and makes what they say safe to show. */
import { explainStoreError, inspectStore, type Store } from "../../../db/mod.ts";
import { messageOf } from "../../base/mod.ts";
import type { Config } from "../../base/settings/mod.ts";
import { createScrubber, scrubTo } from "../../response/model/mod.ts";
import { checkEdge } from "./edge.ts";
import { checkDisk, checkModes } from "./files.ts";
import { type SettingInForce, settingsInForce } from "./known-settings.ts";
import { checkGuard, checkPolicy } from "./policy.ts";
import { type Patient, problem, type Remark, type Verdict } from "./remark.ts";
import { checkChat, checkSettings } from "./settings.ts";
import { checkAudit, checkDeliveries, checkScans, checkStore } from "./store.ts";
import { checkTelemetry } from "./telemetry.ts";

const TEXT_LENGTH = 1000;
const CORRECT = "Correct what the message names";
const RESTORE = "Do as the message says, or restore a backup";

type Check = (patient: Patient) => Iterable<Verdict> | AsyncIterable<Verdict>;

/** Each with what to do if it throws. */
const CHECKS: [name: string, check: Check, fix: string][] = [
  ["telemetry", checkTelemetry, CORRECT],
  ["store", checkStore, RESTORE],
  ["audit", checkAudit, RESTORE],
  ["scans", checkScans, RESTORE],
  ["modes", checkModes, CORRECT],
  ["disk", checkDisk, CORRECT],
  ["settings", checkSettings, CORRECT],
  ["policy", checkPolicy, CORRECT],
  ["guard", checkGuard, CORRECT],
  ["chat", checkChat, CORRECT],
  ["edge", checkEdge, CORRECT],
  ["deliveries", checkDeliveries, RESTORE],
];

export interface Examined {
  settings: SettingInForce[];
  checks: Remark[];
}

export async function examine(config: Config, options: Omit<Patient, "config" | "store">): Promise<Examined> {
  const scrub = createScrubber(config);
  const safe = (text: string): string => scrubTo(scrub, text, TEXT_LENGTH);
  using store = readableStore(config);
  const checks: Remark[] = [];
  for (const [name, check, otherwise] of CHECKS) {
    const add = ({ state, message, fix }: Verdict): number =>
      checks.push({ check: name, state, message: safe(message), fix: fix && safe(fix) });
    try {
      for await (const verdict of check({ ...options, config, store })) add(verdict);
    } catch (error) {
      add(problem(messageOf(explainStoreError(error, config.dbPath)), otherwise));
    }
  }
  const settings = settingsInForce(config).map((setting) => ({ ...setting, value: safe(setting.value) }));
  return { settings, checks };
}

/** The check of the store tells why there is none. */
function readableStore({ dbPath }: Config): Store | undefined {
  try {
    const store = inspectStore(dbPath);
    if (store.current) return store;
    store[Symbol.dispose]();
    return undefined;
  } catch {
    return undefined;
  }
}

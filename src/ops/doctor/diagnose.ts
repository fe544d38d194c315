/** What is here, what is wrong with it, and how to mend that. It changes nothing. */
import { explainStoreError, inspectStore, type Store } from "../../../db/mod.ts";
import { version } from "../../../package.json";
import type { Config } from "../../config/mod.ts";
import { messageOf } from "../../contracts/mod.ts";
import { createScrubber, scrubTo } from "../../model/mod.ts";
import { redact } from "../../redact/mod.ts";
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

export interface Diagnosis {
  /** No check found a problem. */
  ok: boolean;
  version: string;
  platform: string;
  data_dir: string;
  settings: SettingInForce[];
  checks: Remark[];
}

type Options = Pick<Patient, "paths" | "command" | "suggest"> & { dataDir: string };

/** `load` reads the settings, without which nothing else can be examined. */
export async function diagnose(load: () => Config, { dataDir, ...options }: Options): Promise<Diagnosis> {
  const heading = { version, platform: `${process.platform}-${process.arch}`, data_dir: dataDir };
  let config: Config;
  try {
    config = load();
  } catch (error) {
    const verdict = problem(redact(messageOf(error)), `${CORRECT}. Nothing else was checked`);
    return { ok: false, ...heading, settings: [], checks: [{ check: "settings", ...verdict }] };
  }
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
  return { ok: checks.every(({ state }) => state !== "problem"), ...heading, settings, checks };
}

/** The check of the store tells why there is none. */
function readableStore({ dbPath }: Config): Store | undefined {
  try {
    const store = inspectStore(dbPath);
    if (store.current) return store;
    store[Symbol.dispose]();
  } catch {}
  return undefined;
}

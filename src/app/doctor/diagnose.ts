/** The `doctor` use case: reports what is set up, what is wrong and how to fix it. It changes nothing. */
import { version } from "../../../package.json";
import { messageOf } from "../../base/mod.ts";
import { redact } from "../../base/redact/mod.ts";
import type { Config } from "../../base/settings/mod.ts";
import { type CheckContext, problem } from "./check.ts";
import type { CheckReport } from "./run-checks.ts";

export interface Diagnosis extends CheckReport {
  /** No check found a problem. */
  ok: boolean;
  version: string;
  platform: string;
  data_dir: string;
}

type Options = Omit<CheckContext, "config" | "store"> & { dataDir: string };

/** If `loadSettings` throws, that is the only result, because every other check needs the settings. */
export async function diagnose(loadSettings: () => Config, { dataDir, ...options }: Options): Promise<Diagnosis> {
  const installation = { version, platform: `${process.platform}-${process.arch}`, data_dir: dataDir };
  let config: Config;
  try {
    config = loadSettings();
  } catch (error) {
    const outcome = problem(redact(messageOf(error)), "Fix this error and run doctor again. Nothing else was checked");
    return { ok: false, ...installation, settings: [], checks: [{ check: "settings", ...outcome }] };
  }
  // Loaded lazily, because the checks import nearly every folder.
  const { runChecks } = await import("./run-checks.ts");
  const report = await runChecks(config, options);
  return { ok: report.checks.every(({ state }) => state !== "problem"), ...installation, ...report };
}

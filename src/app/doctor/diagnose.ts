/** What is here, what is wrong with it, and how to mend that. It changes nothing. */
import { version } from "../../../package.json";
import { messageOf } from "../../base/mod.ts";
import { redact } from "../../base/redact/mod.ts";
import type { Config } from "../../base/settings/mod.ts";
import type { Examined } from "./examine.ts";
import { type Patient, problem } from "./remark.ts";

export interface Diagnosis extends Examined {
  /** No check found a problem. */
  ok: boolean;
  version: string;
  platform: string;
  data_dir: string;
}

type Options = Omit<Patient, "config" | "store"> & { dataDir: string };

/** `load` reads the settings, without which nothing else can be examined. */
export async function diagnose(load: () => Config, { dataDir, ...options }: Options): Promise<Diagnosis> {
  const heading = { version, platform: `${process.platform}-${process.arch}`, data_dir: dataDir };
  let config: Config;
  try {
    config = load();
  } catch (error) {
    const verdict = problem(redact(messageOf(error)), "Correct that. Nothing else was checked");
    return { ok: false, ...heading, settings: [], checks: [{ check: "settings", ...verdict }] };
  }
  // Loaded late, since the checks reach into nearly every folder.
  const { examine } = await import("./examine.ts");
  const examined = await examine(config, options);
  return { ok: examined.checks.every(({ state }) => state !== "problem"), ...heading, ...examined };
}

/** Whether the guard works in each agent, from the agent's settings, a trial run of the hook, and what scans have seen. */
import { messageOf, type Severity } from "../base/mod.ts";
import { redact } from "../base/redact/mod.ts";
import type { Config } from "../base/settings/mod.ts";
import {
  GUARDED_RUNTIMES,
  type GuardedRuntime,
  type GuardInstallation,
  type GuardProblem,
  type Inspection,
  openHost,
  readInstallations,
} from "../guard/install/mod.ts";
import { effectiveSettings, type GuardSettings, lastJudgedCall, watchPolicy } from "../guard/mod.ts";
import { findInstalledRuntimes } from "../runtimes/mod.ts";
import { inspectGuardLiveness } from "./guard-liveness.ts";

export interface GuardStatus {
  runtime: GuardedRuntime;
  state: "active" | "not_installed" | "broken";
  /** These three are the settings in force. They are null if no call would be judged. */
  mode: GuardSettings["mode"] | null;
  severity: Severity | null;
  fail_closed: boolean | null;
  last_call: string | null;
  /** The agent is on this machine. */
  found: boolean;
  files: string[];
  /** Only if it is broken. */
  problem?: string;
  fix?: string;
  warnings: Required<GuardProblem>[];
}

export interface GuardStatusOptions {
  /** The default is all of them. */
  runtimes?: GuardedRuntime[];
  /** With these, no hook is run: each is taken to work, and to have these settings where its flags give none. */
  assumed?: GuardSettings;
  /** Builds a secops command to suggest as a fix, for the same data folder. */
  command(...words: string[]): string;
}

export interface GuardReport {
  agents: GuardStatus[];
  /** Why the record of installations cannot be used, if so. */
  problem?: string;
}

/** A damaged record counts as empty, since the agents' own settings say what is installed. */
export function loadInstallations(dataDir: string): {
  installations: Map<string, GuardInstallation>;
  problem?: string;
} {
  try {
    return { installations: readInstallations(dataDir) };
  } catch (error) {
    return { installations: new Map(), problem: messageOf(error) };
  }
}

/** Never throws: what cannot be checked is a problem. */
export async function inspectGuard(
  config: Config,
  runtime: GuardedRuntime,
  { installation, assumed }: { installation: GuardInstallation | undefined; assumed?: GuardSettings },
): Promise<Inspection> {
  try {
    const inspection = await openHost(runtime, { config, cwd: process.cwd(), installation }).inspect(assumed);
    const { files, problems, warnings, inForce } = inspection;
    if (installation && files.length + problems.length === 0) {
      problems.push({ message: `The guard was installed in ${installation.files.join(", ")}, and is gone` });
    } else if (files.length > 0 && problems.length === 0 && !inForce) {
      problems.push({ message: `No hook in ${files.join(", ")} would judge a call` });
    }
    if (inForce && inForce.dataDir !== config.dataDir) {
      warnings.push({
        message: `It writes its log to ${inForce.dataDir}, where a scan into this data folder does not look`,
      });
    }
    return inspection;
  } catch (error) {
    return { files: [], problems: [{ message: messageOf(error), fix: "Fix this error" }], warnings: [] };
  }
}

export function toGuardStatus(
  { files, inForce, problems, warnings }: Inspection,
  { runtime, found, config, command }: Pick<GuardStatus, "runtime" | "found"> & { config: Config } & GuardStatusOptions,
): GuardStatus {
  const reinstall = `Run ${command("guard", "install", "--agent", runtime)}`;
  const sentences = (texts: string[]): string => redact([...new Set(texts)].join(". "));
  let lastCall: string | undefined;
  try {
    lastCall = lastJudgedCall(inForce?.dataDir ?? config.dataDir, runtime);
  } catch {
    // The probe reports a folder that cannot be used.
  }
  return {
    runtime,
    state: problems.length > 0 ? "broken" : inForce ? "active" : "not_installed",
    mode: inForce?.mode ?? null,
    severity: inForce?.severity ?? null,
    fail_closed: inForce?.failClosed ?? null,
    last_call: lastCall ?? null,
    found,
    files,
    ...(problems.length > 0 && {
      problem: sentences(problems.map(({ message }) => message)),
      fix: sentences(problems.map(({ fix = reinstall }) => fix)),
    }),
    warnings: warnings.map(({ message, fix = reinstall }) => ({ message: redact(message), fix: redact(fix) })),
  };
}

/** The guards that, by the last scan, let calls pass unjudged. */
function findOutages(config: Config): Map<string, GuardProblem> {
  const fix = "Restart the agent, so that it loads the guard. This clears with the next call that the guard judges";
  try {
    return new Map(
      inspectGuardLiveness(config).flatMap(({ runtime, reason }) =>
        reason === undefined ? [] : [[runtime, { message: `A scan found that ${reason}`, fix }]],
      ),
    );
  } catch {
    // `doctor` reports a store that cannot be read, and `loadInstallations` a record.
    return new Map();
  }
}

/** It changes nothing, and creates no store. */
export async function readGuardStatus(config: Config, options: GuardStatusOptions): Promise<GuardReport> {
  const { installations, problem } = loadInstallations(config.dataDir);
  const found = await findInstalledRuntimes(config);
  const outages = findOutages(config);
  const agents: GuardStatus[] = [];
  // One at a time, so that a probe's time limit is not spent waiting for the others.
  for (const runtime of options.runtimes ?? GUARDED_RUNTIMES) {
    const installation = installations.get(runtime);
    const inspection = await inspectGuard(config, runtime, { installation, assumed: options.assumed });
    const outage = outages.get(runtime);
    if (outage && inspection.problems.length === 0) inspection.problems.push(outage);
    agents.push(toGuardStatus(inspection, { ...options, runtime, config, found: found.includes(runtime) }));
  }
  return { agents, ...(problem && { problem }) };
}

/** The status less the trial run: whoever may only read must not get a command from an agent's settings run. */
export function readUntriedGuardStatus(config: Config, runtimes?: GuardedRuntime[]): Promise<GuardReport> {
  return readGuardStatus(config, {
    runtimes,
    assumed: effectiveSettings(watchPolicy(config.dataDir)(), {}),
    command: (...words) => ["secops", ...words].join(" "),
  });
}

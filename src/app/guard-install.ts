/** Putting the guard into the agents on this machine, and taking it out. One agent's failure does not stop the others. */
import { isWithin } from "../base/files/mod.ts";
import { formatTime, messageOf, SecopsError } from "../base/mod.ts";
import { redact } from "../base/redact/mod.ts";
import type { Config } from "../base/settings/mod.ts";
import { RUNTIME_NAMES } from "../contracts/mod.ts";
import {
  describeFailClosedLimit,
  type FileChange,
  GUARDED_RUNTIMES,
  type GuardedRuntime,
  type GuardHost,
  type GuardInstallation,
  type HookFlags,
  type ManagedSettings,
  managedSettings,
  openHost,
} from "../guard/install/mod.ts";
import { DEFAULT_SETTINGS, type GuardSettings, readGuardPolicy } from "../guard/mod.ts";
import { ownCommand } from "../guard/openclaw-plugin/mod.ts";
import { currentPolicy, exportGuardPolicy } from "../guard/policy-export/mod.ts";
import { findInstalledRuntimes } from "../runtimes/mod.ts";
import type { App } from "./app.ts";
import { auditGuardChange, recordInstallation } from "./guard-record.ts";
import {
  type GuardStatus,
  type GuardStatusOptions,
  inspectGuard,
  loadInstallations,
  toGuardStatus,
} from "./guard-status.ts";

export interface GuardChangeRequest extends GuardStatusOptions {
  actor: string;
  dryRun: boolean;
}

export interface GuardInstallRequest extends GuardChangeRequest {
  /** What is not given stays as it is in force, or else comes from the policy. */
  settings: Partial<GuardSettings>;
}

interface Outcome {
  changes: FileChange[];
  /** The settings that were, or would be, installed, and where the mode came from. */
  settings?: {
    mode: GuardSettings["mode"];
    severity: GuardSettings["severity"];
    fail_closed: boolean;
    mode_from: "flag" | "kept" | "default";
  };
  /** What the user should know. */
  notes: string[];
  /** What is left for the user to do. */
  next_steps: string[];
  /** Why nothing could be changed. */
  error?: string;
}

/** The status is the one afterwards, which in a dry run is the one before, by the settings alone. */
export interface GuardChange extends GuardStatus, Outcome {
  changed: boolean;
}

export interface GuardChanges {
  dry_run: boolean;
  agents: GuardChange[];
}

interface Target {
  runtime: GuardedRuntime;
  host: GuardHost;
  installation: GuardInstallation | undefined;
}

function exportedSettings(dataDir: string): GuardSettings | undefined {
  try {
    return readGuardPolicy(dataDir).settings;
  } catch {
    return undefined;
  }
}

function restartStep(runtime: GuardedRuntime): string {
  return runtime === "openclaw" ? "Run openclaw gateway restart" : `Restart ${RUNTIME_NAMES[runtime]} if it is running`;
}

function openTargets(config: Config, runtimes: GuardedRuntime[]): Target[] {
  const { installations } = loadInstallations(config.dataDir);
  return [...new Set(runtimes)].map((runtime) => {
    const installation = installations.get(runtime);
    return { runtime, installation, host: openHost(runtime, { config, cwd: process.cwd(), installation }) };
  });
}

async function changeEach<Each extends Target>(
  config: Config,
  { targets, found, ...request }: GuardChangeRequest & { targets: Each[]; found: string[] },
  change: (target: Each) => Promise<Outcome>,
): Promise<GuardChanges> {
  const agents: GuardChange[] = [];
  // A dry run starts no hook: one from an earlier release would take the probe for a call, and record it.
  const assumed = request.dryRun ? (exportedSettings(config.dataDir) ?? DEFAULT_SETTINGS) : undefined;
  for (const target of targets) {
    const { runtime } = target;
    const outcome = await change(target).catch(
      (error): Outcome => ({ changes: [], notes: [], next_steps: [], error: redact(messageOf(error)) }),
    );
    const inspection = await inspectGuard(config, runtime, {
      installation: loadInstallations(config.dataDir).installations.get(runtime),
      assumed,
    });
    if (outcome.error) inspection.problems.unshift({ message: outcome.error, fix: "Fix this error, and try again" });
    else if (outcome.settings && !request.dryRun)
      outcome.next_steps.unshift(...new Set(inspection.problems.flatMap(({ fix }) => fix ?? [])));
    const status = toGuardStatus(inspection, { ...request, runtime, config, found: found.includes(runtime) });
    agents.push({ ...status, changed: outcome.changes.length > 0, ...outcome });
  }
  return { dry_run: request.dryRun, agents };
}

/** The settings of the user's guard in this agent, with what its flags leave to its policy filled in. */
async function readSettingsInForce(
  { host }: Target,
  policy: GuardSettings,
): Promise<(HookFlags & { dataDir: string }) | undefined> {
  // Installing reports the same error, for this agent alone.
  const flags = await host.readFlags().catch(() => undefined);
  if (!flags) return undefined;
  const own = exportedSettings(flags.dataDir) ?? policy;
  return {
    mode: flags.mode ?? own.mode,
    severity: flags.severity ?? (own.severity === policy.severity ? undefined : own.severity),
    failClosed: flags.failClosed || own.failClosed,
    dataDir: flags.dataDir,
  };
}

export async function installGuard(app: App, request: GuardInstallRequest): Promise<GuardChanges> {
  const { config } = app;
  const { settings: given, dryRun, actor } = request;
  const found = await findInstalledRuntimes(config);
  const runtimes = request.runtimes ?? GUARDED_RUNTIMES.filter((runtime) => found.includes(runtime));
  if (runtimes.length === 0) {
    throw new SecopsError(
      `No agent was found in ${config.home} or on the PATH. Name one with --agent: ${GUARDED_RUNTIMES.join(", ")}`,
    );
  }
  const { settings: policy } = await currentPolicy(config, exportedSettings(config.dataDir));
  if (given.failClosed === false && policy.failClosed) {
    throw new SecopsError(
      `Cannot use --fail-open: the policy fails closed. Unset SECOPS_GUARD_FAIL_CLOSED, and run ${request.command("guard", "export")}`,
    );
  }
  // Read before the export, which may change the policy that a hook without flags follows.
  const targets = await Promise.all(
    openTargets(config, runtimes).map(async (target) => ({
      ...target,
      before: await readSettingsInForce(target, policy),
    })),
  );
  const store = dryRun ? undefined : app.store;
  if (store) await exportGuardPolicy(config, store, { keepsSettings: true });

  return changeEach(config, { ...request, targets, found }, async ({ runtime, host, installation, before }) => {
    const flags: HookFlags = {
      mode: given.mode ?? before?.mode ?? policy.mode,
      severity: given.severity ?? before?.severity,
      failClosed: given.failClosed ?? (before?.failClosed || policy.failClosed),
    };
    const wasWorking =
      store && installation && (await inspectGuard(config, runtime, { installation })).inForce !== undefined;
    const { changes, ...installed } = await host.install(flags, { dryRun, store });
    const settings = { mode: flags.mode, severity: flags.severity ?? policy.severity, fail_closed: flags.failClosed };
    if (store) {
      const since = installation && (wasWorking || changes.length === 0) ? installation.since : formatTime(Date.now());
      recordInstallation(config.dataDir, runtime, { since, ...installed });
      const files = changes.map(({ file }) => file);
      if (files.length > 0) auditGuardChange(store, { actor, action: "install", runtime, files, detail: settings });
    }
    const moved =
      before &&
      before.dataDir !== config.dataDir &&
      `Its data folder changes from ${before.dataDir} to ${config.dataDir}`;
    const trust = dryRun && runtime === "codex" ? ["Trust the hooks in Codex, with /hooks"] : [];
    return {
      changes,
      settings: { ...settings, mode_from: given.mode ? "flag" : before ? "kept" : "default" },
      notes: [describeFailClosedLimit(runtime, flags), moved].filter((note) => typeof note === "string"),
      next_steps: changes.length > 0 ? [...trust, restartStep(runtime)] : [],
    };
  });
}

/** With no agent named it tries them all, since a hook may outlive its agent's other files. */
export async function uninstallGuard(app: App, request: GuardChangeRequest): Promise<GuardChanges> {
  const { config } = app;
  const { dryRun, actor, runtimes = GUARDED_RUNTIMES } = request;
  const options = { ...request, targets: openTargets(config, runtimes), found: await findInstalledRuntimes(config) };
  return changeEach(config, options, async ({ runtime, host, installation }) => {
    const changes = await host.uninstall({ dryRun });
    const files = [...changes.map(({ file }) => file), ...(installation?.files ?? [])];
    if (!dryRun && files.length > 0) {
      recordInstallation(config.dataDir, runtime, undefined);
      auditGuardChange(app.store, { actor, action: "uninstall", runtime, files });
    }
    return { changes, notes: [], next_steps: changes.length > 0 ? [restartStep(runtime)] : [] };
  });
}

export interface ManagedGuard {
  /** An agent that has no managed hooks has no path and no settings. */
  agents: ({ runtime: GuardedRuntime; mode: GuardSettings["mode"] } & Partial<ManagedSettings>)[];
  /** The program that the settings name, if it is in this user's home. */
  private_program?: string;
}

/** Writes nothing. With no agent named it covers them all, since it is for other machines too. */
export async function describeManagedGuard(
  config: Config,
  { runtimes = GUARDED_RUNTIMES, settings }: Pick<GuardInstallRequest, "runtimes" | "settings">,
): Promise<ManagedGuard> {
  const { settings: policy } = await currentPolicy(config, exportedSettings(config.dataDir));
  const flags = {
    ...settings,
    mode: settings.mode ?? policy.mode,
    failClosed: settings.failClosed ?? policy.failClosed,
  };
  return {
    agents: runtimes.map((runtime) => ({ runtime, mode: flags.mode, ...managedSettings(runtime, flags) })),
    private_program: ownCommand().find((word) => isWithin(word, config.home)),
  };
}

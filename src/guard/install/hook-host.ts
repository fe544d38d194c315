/** An agent that starts the guard as a process, from its settings or from a generated module. */
import { isAbsolute, resolve } from "node:path";
import { findDataDir } from "../../base/settings/mod.ts";
import type { HookFormat } from "../../detection/analyser/mod.ts";
import { hasPlainCommand, hookArgv, installedCommand } from "./hook-command.ts";
import { applyPlan, type FilePlan, listChanges, planInstall, planUninstall } from "./hook-files.ts";
import { findHooks, inspectHookHost, inspectHookSettings, strictestOf } from "./hook-status.ts";
import type { GuardHost, HostContext } from "./host.ts";

export function hookHost(format: HookFormat, context: HostContext): GuardHost {
  const { config, installation } = context;
  const { env, home } = config;
  const target = resolve(format.locate({ env, home })[0].path);
  const recorded = installation?.files ?? [];

  /** The user's files that have a hook of ours and can be edited. A project's and an administrator's are left alone. */
  function filesWithHooks(): string[] {
    const { hooks } = findHooks(format, context);
    return hooks.flatMap(({ file, scope }) => (scope === "user" && !file.endsWith(".toml") ? resolve(file) : []));
  }

  function planRemovals(paths: string[]): FilePlan[] {
    return [...new Set(paths)].map((path) =>
      planUninstall(format, { path, original: installation?.originals?.[path] }),
    );
  }

  return {
    async readFlags() {
      const installed = installedCommand(installation);
      const hooks = findHooks(format, context)
        .hooks.filter(({ scope, event }) => scope === "user" && event === format.callEvent)
        // A damaged command may have lost its mode, and a repair must not fall back to observing.
        .filter((hook) => !installed || hasPlainCommand(format, hook));
      const found = hooks.map(({ flags, hostFailsClosed }) => ({
        ...flags,
        failClosed: flags.failClosed || hostFailsClosed,
      }));
      const flags = strictestOf(found) ?? installed?.flags;
      if (!flags) return undefined;
      const { mode, severity, failClosed, dataDir = findDataDir({}, env) } = flags;
      return { mode, severity, failClosed, dataDir: isAbsolute(dataDir) ? dataDir : config.dataDir };
    },

    async install(flags, { dryRun }) {
      const argv = hookArgv(format.runtime, { ...flags, dataDir: config.dataDir });
      const present = filesWithHooks();
      // Once our hook has gone from a file, what was recorded of that file is out of date.
      const original = present.includes(target) || !format.entry ? installation?.originals?.[target] : undefined;
      const main = planInstall(format, { path: target, argv, original });
      const plans = [main, ...planRemovals(present.filter((path) => path !== target && !recorded.includes(path)))];
      if (!dryRun) for (const plan of plans) applyPlan(plan);
      const files = [...new Set([target, ...recorded.filter((path) => present.includes(path))])];
      const originals = { ...installation?.originals, [target]: main.original };
      return { files, argv, originals, changes: plans.flatMap(listChanges) };
    },

    async uninstall({ dryRun }) {
      const plans = planRemovals([target, ...recorded, ...filesWithHooks()]);
      if (!dryRun) for (const plan of plans) applyPlan(plan);
      return plans.flatMap(listChanges);
    },

    inspect: async (assumed) =>
      assumed ? inspectHookSettings(format, context, assumed) : inspectHookHost(format, context),
  };
}

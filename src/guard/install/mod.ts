/** Puts the guard into the agents' settings, takes it out, and checks that it runs. The hook never imports this. */

export { hookArgv } from "./hook-command.ts";
export type { FileChange, GuardedRuntime, GuardHost, GuardProblem, HookFlags, Inspection } from "./host.ts";
export { describeFailClosedLimit, findBreakage, GUARDED_RUNTIMES, openHost } from "./hosts.ts";
export { type GuardInstallation, installationsPath, readInstallations, writeInstallations } from "./installations.ts";
export { type ManagedSettings, managedSettings } from "./managed-settings.ts";

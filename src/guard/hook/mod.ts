/** The guard as an agent's hook: one process for each event. */
export { HOOK_RUNTIMES, type HookRuntime } from "../../runtimes/guard-exports.ts";
export { exitStatusOf, type HookOptions, handleHookEvent } from "./hook.ts";
export { type ProbeAnswer, probeEvent, readProbeAnswer } from "./probe.ts";
export { readSettingsFiles } from "./settings-files.ts";

/** Works out what a tool call does: the files, hosts and settings that it touches, and the data between them. Pure. */

export { ANALYSER_VERSION, type Analysis, type AnalysisContext, analyse } from "./analyse.ts";
export { matchesGlob } from "./glob.ts";
export {
  findWeakerCommand,
  type GuardCommand,
  type GuardFlags,
  parseGuardCommand,
  REFUSE_ON_FAILURE,
} from "./hooks/guard-command.ts";
export type {
  HookEnvironment,
  HookFormat,
  HookLocation,
  HookSwitch,
  SettingsFile,
  SettingsSource,
} from "./hooks/hook-format.ts";
export { type GuardHook, type HookInspection, inspectHooks, problemsOfHook } from "./hooks/inspect.ts";
export { readLocations } from "./hooks/locations.ts";
export { isSecuritySetting, knownPrograms } from "./lookup-tables.ts";
export { findTemporaryHome, isTemporary } from "./paths/temporary-home.ts";
export { findContainerImage } from "./programs/models/containers.ts";
export { findInjectedPassage, findPromptInjection } from "./prompt-injection.ts";
export type {
  RuntimeCommand,
  RuntimeOperation,
  RuntimeProfile,
  RuntimeProgram,
  SecuritySetting,
} from "./runtime-profile.ts";
export { copyMemory, type Memory, newMemory } from "./session/memory.ts";
export { joinMemory, newThreadMemory, type ThreadMemory, withThreadMemory } from "./session/thread-memory.ts";
export { findImitatedPackage } from "./typosquatting.ts";

/** Works out what a tool call does: the files, hosts and settings that it touches, and the data between them. Pure. */

export { isSecuritySetting as isGuard } from "./agent-settings.ts";
export { ANALYSER_VERSION, type Analysis, type AnalysisContext, analyse } from "./analyse.ts";
export { matchesGlob } from "./glob.ts";
export { knownPrograms } from "./programs/registry.ts";
export { findPromptInjection as plantedInstructions } from "./prompt-injection.ts";
export { type Memory, newMemory } from "./session/memory.ts";
export { findImitatedPackage as imitated } from "./typosquatting.ts";

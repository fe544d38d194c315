/** Works out what a tool call does: the files, hosts and settings that it touches, and the data between them. Pure. */
export { ANALYSER_VERSION, type Analysis, type AnalysisContext, analyse } from "./analyse.ts";
export { matchesGlob } from "./glob.ts";
export { plantedInstructions } from "./instructions.ts";
export { imitated } from "./look-alikes.ts";
export { knownPrograms } from "./programs/registry.ts";
export { type Memory, newMemory } from "./session/memory.ts";
export { isGuard } from "./settings.ts";

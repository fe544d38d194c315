/** The modules that OpenCode and pi load. Each only passes its host's events to the hook, and acts on the answer. */
export { argvOfHostModule, hostModuleSource, type ModuleRuntime } from "./source.ts";

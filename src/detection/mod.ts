/** Decides which calls are reported: `analyser` works out what a call does, and `engine` matches `rules` against that. */
export * from "./analyser/mod.ts";
export * from "./engine/mod.ts";
export * from "./rules/mod.ts";

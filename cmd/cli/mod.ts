/** What the tools share: how one is defined and run, and how typed values are read. */
export { type Context, defineTool } from "./context.ts";
export { existingStore } from "./existing-store.ts";
export { remoteClient } from "./remote.ts";
export { EXIT, runTool } from "./run.ts";
export { stopSignal } from "./stop-signal.ts";
export { didYouMean } from "./suggest.ts";
export { parseCount, parseDeadline, parsePort, parseSpan, parseTime, parseWord, parseWords } from "./values.ts";

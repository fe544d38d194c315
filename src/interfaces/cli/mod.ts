/** What the tools share: how one is defined and run, and how typed values are read. */

export { GLOBAL_FLAGS } from "./command-line.ts";
export { type Context, defineTool } from "./context.ts";
export { existingStore } from "./existing-store.ts";
export { LISTEN_ARGS, listenRequest } from "./listen.ts";
export { remoteClient } from "./remote.ts";
export { EXIT, runTool } from "./run.ts";
export { stopSignal } from "./stop-signal.ts";
export { parseCount, parseDeadline, parsePort, parseSpan, parseTimeFlag, parseWord, parseWords } from "./values.ts";

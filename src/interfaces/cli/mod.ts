/** What the command-line tools share: defining and running a tool, and parsing the values of flags. */

export { GLOBAL_FLAGS } from "./command-line.ts";
export type { Context } from "./context.ts";
export { describeCommand, GLOBAL_FLAG_ROWS } from "./help.ts";
export { LISTEN_ARGS, parseListenArgs } from "./listen.ts";
export { POLL_ARG } from "./poll.ts";
export { remoteClient } from "./remote.ts";
export { JsonText, jsonList, type Result } from "./result.ts";
export { EXIT, runTool } from "./run.ts";
export { waitForStopSignal } from "./stop-signal.ts";
export { defineTool } from "./tool.ts";
export {
  parseCount,
  parseDeadline,
  parseDurationFlag,
  parsePort,
  parseTimeFlag,
  parseWord,
  parseWords,
} from "./values.ts";

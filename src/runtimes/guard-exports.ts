/** What the guard uses of this folder: the runtimes' tools and the format of its log. It also runs under Node. */

export { fieldsOf } from "../base/mod.ts";
export { parseOpenClawResult } from "./openclaw/outcome.ts";
export { canonicalCall, codeModeScript, type Invocation, unwrapToolCall } from "./openclaw/wrapped-calls.ts";
export { RUNTIME_PROFILES, RUNTIMES } from "./registry.ts";
export type { RuntimeContext } from "./runtime.ts";
export { createContext } from "./shared/context.ts";
export { parseArguments } from "./shared/records/arguments.ts";
export { type CallResult, callEvent, resultEvent } from "./shared/records/events.ts";
export { stringOf } from "./shared/records/json.ts";
export type { SessionFolders } from "./shared/records/session-folders.ts";
export {
  GUARD_LOG,
  type GuardDecision,
  type GuardFault,
  type GuardLogEntry,
} from "./shared/secops-files/guard-log-entry.ts";
export {
  hashName,
  JUDGED_CALL_FILES,
  type JudgedCallEntry,
  judgedCallsFolder,
  parseJudgedCalls,
} from "./shared/secops-files/judged-calls.ts";

/** The part of this folder that also runs under Node: what a tool call asks for, and the form of the guard's log. */

export { parseOpenClawResult } from "./openclaw/outcome.ts";
export {
  canonicalCall,
  codeModeScript,
  type Invocation,
  unwrapToolCall,
} from "./openclaw/wrapped-calls.ts";
export { parseArguments } from "./shared/records/arguments.ts";
export { type CallResult, callEvent, resultEvent } from "./shared/records/events.ts";
export { type Fields, fieldsOf, isFields, parseJson, stringOf } from "./shared/records/json.ts";
export { moveTo, type SessionFolders } from "./shared/records/session-folders.ts";
export {
  GUARD_LOG,
  type GuardDecision,
  type GuardFault,
  type GuardLogEntry,
} from "./shared/secops-files/guard-log-entry.ts";
export { describeCall } from "./shared/tools/describe.ts";

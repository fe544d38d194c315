/** What the guard uses of this folder: the runtimes' tools and the format of its log. It also runs under Node. */

export { fieldsOf } from "../base/mod.ts";
export { permissionFields } from "./claude-code/hook-layout.ts";
export { HOOK_RUNTIMES, type HookRuntime, identifyHost, loadHookProtocol } from "./hook-protocols.ts";
export { type AgentRun, agentRunEvents } from "./openclaw/hook-protocol.ts";
export { parseOpenClawResult } from "./openclaw/outcome.ts";
export { canonicalCall, codeModeScript, type Invocation, unwrapToolCall } from "./openclaw/wrapped-calls.ts";
export { hookFormatOf, RUNTIME_PROFILES, RUNTIMES } from "./registry.ts";
export type { RuntimeContext } from "./runtime.ts";
export { createContext } from "./shared/context.ts";
export { collectText, promptOrigin, unreadable } from "./shared/hooks/events.ts";
export type { HookEvent, HookInput, HookOrigin, HookPrompt, ParseContext, Refusal } from "./shared/hooks/protocol.ts";
export { parseArguments } from "./shared/records/arguments.ts";
export { attachmentEvents } from "./shared/records/attachments.ts";
export { type CallResult, callEvent, resultEvent } from "./shared/records/events.ts";
export { stringOf } from "./shared/records/json.ts";
export type { SessionFolders } from "./shared/records/session-folders.ts";
export {
  decisionId,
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
export type { CallDescription } from "./shared/tools/description.ts";

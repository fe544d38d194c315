/**
 * Finds the agents' files and reads what is new in them, as events that look the same for every agent. It never writes.
 * Each agent has a folder here, which `runtime.ts` describes and `registry.ts` lists. `shared/` serves them all.
 */

export { chooseForProject, findCalledServer } from "./called-server.ts";
export { type ConfigurationPlaces, readAgentConfiguration } from "./configuration.ts";
export { CONFIGURATION_FORMATS } from "./configuration-formats.ts";
export { type DiscoverOptions, discover } from "./discover.ts";
export { findGuardReach, type GuardReach } from "./guard-reach.ts";
export { findInstalledRuntimes } from "./installed.ts";
export { activeStateFolder } from "./openclaw/discovery/locations.ts";
export {
  type ExtensionKey,
  hasExtensionSnapshot,
  markAsKnown,
} from "./openclaw/extensions/additions.ts";
export { findExtensions } from "./openclaw/extensions/inventory.ts";
export { OWN_PLUGIN, pluginFingerprint } from "./openclaw/extensions/own-plugin.ts";
export {
  type ExtensionPaths,
  findLoadedExtensions,
  type LoadedExtension,
} from "./openclaw/extensions/paths.ts";
export { findPluginSwitch, PROMPT_ACCESS, readPromptAccess } from "./openclaw/extensions/plugin-switch.ts";
export { standaloneOpenClawParser } from "./openclaw/standalone-parser.ts";
export { loadOtlpDecoder, type OtlpRequest } from "./otlp-request.ts";
export { hookFormatOf, RUNTIME_PROFILES, RUNTIMES } from "./registry.ts";
export { isUnchanged, stampOf } from "./shared/configuration/files.ts";
export { findMaskedWords, redactArguments, redactArgv, redactDefinition } from "./shared/configuration/redact.ts";
export type { ConfigurationFormat } from "./shared/configuration/survey.ts";
export type { AgentConfiguration, ConfiguredItem, ConfiguredMode } from "./shared/configuration/types.ts";
export { findStandardHome } from "./shared/context.ts";
export { SourceMemo } from "./shared/discovery/memo.ts";
export { realPathOrResolved } from "./shared/discovery/paths.ts";
export type { OtlpBody } from "./shared/otlp/body.ts";
export { OTLP_CURSOR_PREFIX } from "./shared/otlp/cursors.ts";
export { OTLP_LIMITS, OtlpError, type OtlpSignal } from "./shared/otlp/record.ts";
export { readLiteral } from "./shared/records/literal.ts";
export { SKIP_REASONS } from "./shared/records/parser.ts";
export { parseTimestamp } from "./shared/records/time.ts";
export { addGuardLog } from "./shared/secops-files/guard-log-source.ts";
export { JudgedCallRecord } from "./shared/secops-files/judged-call-record.ts";
export { hashName, type JudgedCallEntry } from "./shared/secops-files/judged-calls.ts";
export { emptyBatch, failedBatch } from "./shared/stream/batch.ts";
export { decodeCursor, encodeCursor } from "./shared/stream/cursor-encoding.ts";
export { isPresent } from "./shared/stream/presence.ts";
export { describeReadError } from "./shared/stream/read-errors.ts";
export {
  type Batch,
  type CursorLookup,
  type Discovery,
  SNAPSHOT_CURSOR_PREFIX,
  type Source,
  type Transcript,
  type UnknownRecord,
  type UnwatchedAgent,
} from "./source.ts";
export { findAgentsWithoutReader } from "./unwatched.ts";
export { programVersion, type RuntimeVersion, runtimeVersion } from "./version.ts";

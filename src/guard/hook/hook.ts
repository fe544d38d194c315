/** The guard as a Claude Code hook: one process for each event. */
import { existsSync } from "node:fs";
import { decodeText } from "../../base/files/mod.ts";
import { isFields, LIMITS, messageOf, parseJson } from "../../base/mod.ts";
import type { Config } from "../../base/settings/mod.ts";
import { stringOf } from "../../runtimes/guard-exports.ts";
import { type Guard, type GuardOverrides, openGuard, type Verdict } from "../guard.ts";
import { activatePolicy, guardPolicyPath, type PolicyState, watchPolicy } from "../policy-file.ts";
import { readSettingsFiles } from "./claude-code-settings.ts";
import { sessionsInFiles } from "./session-files.ts";

const PRE_TOOL_USE = "PreToolUse";

export interface HookOptions {
  dataDir: string;
  /** Called only if there is no usable export, or the environment has a guard setting. It may throw. */
  config: () => Config;
  overrides: GuardOverrides;
  warn: (message: string) => void;
}

export interface HookResponse {
  hookSpecificOutput: {
    hookEventName: typeof PRE_TOOL_USE;
    permissionDecision: "deny" | "ask";
    permissionDecisionReason: string | undefined;
  };
}

/** A new process has no last good policy, so if the export is missing or damaged, load the current policy instead. */
async function findPolicy({ dataDir, config }: HookOptions): Promise<PolicyState> {
  const exported = existsSync(guardPolicyPath(dataDir)) ? watchPolicy(dataDir)() : {};
  const { active } = exported;
  if (active && !Object.keys(process.env).some((name) => name.startsWith("SECOPS_GUARD_"))) return exported;
  try {
    const { currentPolicy, tightenSettings } = await import("../policy-export/mod.ts");
    if (active) return { ...exported, active: { ...active, settings: tightenSettings(config(), active.settings) } };
    return { ...exported, active: activatePolicy(await currentPolicy(config())) };
  } catch (error) {
    return { active, problem: messageOf(error) };
  }
}

async function readInput(input: AsyncIterable<Uint8Array>): Promise<string> {
  const chunks: Uint8Array[] = [];
  let bytes = 0;
  for await (const chunk of input) {
    bytes += chunk.length;
    if (bytes > LIMITS.recordBytes)
      throw new Error(`Cannot read the hook's input: it is over ${LIMITS.recordBytes} bytes`);
    chunks.push(chunk);
  }
  return decodeText(Buffer.concat(chunks)).trim();
}

/** Returns a verdict only for the event that comes before a tool runs. */
function handle(guard: Guard, text: string): Verdict | undefined {
  const event = parseJson(text);
  if (!isFields(event)) throw new Error("Cannot read the hook's input: it is not a JSON object");
  const { hook_event_name: name = "tool_response" in event ? "PostToolUse" : PRE_TOOL_USE } = event;
  const call = {
    session: stringOf(event.session_id) ?? "",
    thread: stringOf(event.agent_id),
    callId: stringOf(event.tool_use_id),
    tool: stringOf(event.tool_name) ?? "",
    params: event.tool_input,
    cwd: stringOf(event.cwd),
  };
  if (name === "PostToolUse") guard.after({ ...call, result: event.tool_response });
  if (name === "PostToolUseFailure") guard.after({ ...call, result: event.error, isError: true });
  if (name !== PRE_TOOL_USE) return undefined;
  if (call.tool === "") throw new Error("Cannot read the hook's input: it has no tool_name");
  return guard.before({ ...call, settingsFiles: readSettingsFiles(call.cwd) });
}

/**
 * Returns the response to print. An allowed call gets none, because `allow` would bypass the user's own permissions.
 */
export async function handleHookEvent(
  input: AsyncIterable<Uint8Array>,
  options: HookOptions,
): Promise<HookResponse | undefined> {
  const { dataDir, overrides, warn } = options;
  const policy = await findPolicy(options);
  const sessions = sessionsInFiles(dataDir);
  const guard = openGuard({ dataDir, runtime: "claude-code", overrides, warn, sessions, policy: () => policy });
  const verdict = await readInput(input)
    .then((text) => handle(guard, text))
    .catch(guard.fail);
  if (!verdict || verdict.action === "allow") return undefined;
  const permissionDecision = verdict.action === "block" ? "deny" : "ask";
  return {
    hookSpecificOutput: { hookEventName: PRE_TOOL_USE, permissionDecision, permissionDecisionReason: verdict.reason },
  };
}

/** Connects the guard to OpenClaw's hooks. OpenClaw stops a call if its hook throws or hangs, so these never do. */
import { join } from "node:path";
import { type AgentRun, agentRunEvents } from "../../runtimes/guard-exports.ts";
import { type GuardCall, openGuard, type Verdict } from "../guard.ts";
import { openSettingsFiles } from "../hook/settings-files.ts";
import type { Installation } from "./installation.ts";

interface HookEvent extends Pick<AgentRun, "prompt" | "senderIsOwner"> {
  toolName: string;
  toolKind?: string;
  toolCallId?: string;
  params?: Record<string, unknown>;
  result?: unknown;
  error?: string;
  sessionId?: string;
  reason?: string;
}

interface HookContext extends Pick<AgentRun, "sessionKey" | "trigger" | "inputProvenance"> {
  agentId?: string;
  sessionId?: string;
}

export interface HookApi {
  on(hook: string, handler: (event: HookEvent, context?: HookContext) => object | undefined): void;
  config?: unknown;
  logger?: { warn(message: string): void };
  runtime?: { agent?: { resolveAgentWorkspaceDir?(config: unknown, agentId: string): string } };
}

export function registerGuard(api: HookApi, { dataDir, overrides, command }: Installation): void {
  const warn = (message: string): void => (api.logger ?? console).warn(`secops guard: ${message}`);
  const guard = openGuard({ dataDir, runtime: "openclaw", overrides, warn, program: command });
  const plugin = { program: command, flags: { failClosed: false, ...overrides, dataDir } };

  function on(hook: string, handle: (event: HookEvent, context: HookContext) => Verdict | undefined): void {
    api.on(hook, (event, context) => {
      try {
        return toHookResponse(handle(event, context ?? {}));
      } catch (error) {
        const verdict = guard.fail(error);
        return hook === "before_tool_call" ? toHookResponse(verdict) : undefined;
      }
    });
  }

  // OpenClaw calls this only if the plugin's entry in its configuration has `hooks.allowConversationAccess`.
  on("before_agent_run", ({ prompt, senderIsOwner }, context) => {
    const events = agentRunEvents({ ...context, prompt, senderIsOwner });
    guard.prompt({ session: sessionOf(context), cwd: findWorkspace(api, context), events });
    return undefined;
  });
  on("before_tool_call", (event, context) => {
    // A Code Mode script is JavaScript, and each call that it makes reaches this hook separately.
    if (event.toolKind === "code_mode_exec") return undefined;
    const cwd = findWorkspace(api, context);
    // This process is the gateway's, so its program is not one of the guard's own files.
    const settingsFiles = { ...openSettingsFiles("openclaw", cwd), ownPaths: [join(dataDir, "guard")], plugin };
    return guard.before({ ...toGuardCall(event, context), cwd, settingsFiles });
  });
  on("after_tool_call", (event, context) => {
    guard.after({ ...toGuardCall(event, context), result: event.result ?? event.error, isError: Boolean(event.error) });
    return undefined;
  });
  on("session_end", ({ sessionId, reason }) => {
    // Keep the session after a compaction, because the agent still knows what it learned before it.
    if (sessionId && reason !== "compaction") guard.end(sessionId);
    return undefined;
  });
}

function sessionOf({ sessionId, sessionKey }: HookContext): string {
  return sessionId ?? sessionKey ?? "";
}

function toGuardCall({ toolName, toolCallId, params }: HookEvent, context: HookContext): GuardCall {
  // Only OpenClaw's `toolKind` marks a script. Drop `code`, so that it cannot disguise a shell command as one.
  const judged = toolName === "exec" && params?.command ? { ...params, code: undefined } : params;
  return { session: sessionOf(context), callId: toolCallId, tool: toolName, params: judged };
}

/** The folder that relative paths start from. If it is unknown, the call is still judged. */
function findWorkspace({ runtime, config }: HookApi, { agentId = "main" }: HookContext): string | undefined {
  try {
    return runtime?.agent?.resolveAgentWorkspaceDir?.(config, agentId);
  } catch {
    return undefined;
  }
}

function toHookResponse(verdict: Verdict | undefined): object | undefined {
  if (verdict?.action === "block") return { block: true, blockReason: verdict.reason };
  if (verdict?.action !== "ask") return undefined;
  const question = { title: "Allow this call?", description: verdict.reason, severity: "warning" };
  // "Allow always" is not offered, because the guard would not remember it.
  return { requireApproval: { ...question, allowedDecisions: ["allow-once", "deny"] } };
}

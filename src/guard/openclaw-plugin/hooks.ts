/** Joins the guard to OpenClaw's hooks. The runtime stops a call whose hook throws or stalls, so these do neither. */
import { type GuardCall, openGuard, type Verdict } from "../guard.ts";
import type { Installation } from "./installation.ts";

interface HookEvent {
  toolName: string;
  toolKind?: string;
  toolCallId?: string;
  params?: Record<string, unknown>;
  result?: unknown;
  error?: string;
  sessionId?: string;
  reason?: string;
}

interface HookContext {
  agentId?: string;
  sessionId?: string;
  sessionKey?: string;
}

export interface HookApi {
  on(hook: string, handler: (event: HookEvent, context?: HookContext) => object | undefined): void;
  config?: unknown;
  logger?: { warn(message: string): void };
  runtime?: { agent?: { resolveAgentWorkspaceDir?(config: unknown, agentId: string): string } };
}

export function registerGuard(api: HookApi, { dataDir, overrides }: Installation): void {
  const warn = (message: string): void => (api.logger ?? console).warn(`secops guard: ${message}`);
  const guard = openGuard({ dataDir, runtime: "openclaw", overrides, warn });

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

  on("before_tool_call", (event, context) => {
    // Code Mode's script is JavaScript, and each call that it makes comes to this hook itself.
    if (event.toolKind === "code_mode_exec") return undefined;
    return guard.before({ ...toGuardCall(event, context), cwd: findWorkspace(api, context) });
  });
  on("after_tool_call", (event, context) => {
    guard.after({ ...toGuardCall(event, context), result: event.result ?? event.error, isError: Boolean(event.error) });
    return undefined;
  });
  on("session_end", ({ sessionId, reason }) => {
    // The agent still holds what it learned before a compaction.
    if (sessionId && reason !== "compaction") guard.end(sessionId);
    return undefined;
  });
}

function toGuardCall({ toolName, toolCallId, params }: HookEvent, { sessionId, sessionKey }: HookContext): GuardCall {
  // Only the runtime can say that a call is a script. A `code` beside a shell command must not pass it off as one.
  const judged = toolName === "exec" && params?.command ? { ...params, code: undefined } : params;
  return { session: sessionId ?? sessionKey ?? "", callId: toolCallId, tool: toolName, params: judged };
}

/** Where relative paths start. Without it, a call is still worth judging. */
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
  // Nothing would remember an "always", so it is not offered.
  return { requireApproval: { ...question, allowedDecisions: ["allow-once", "deny"] } };
}

/** Finds the protocol of the host that sent a hook event. Only that one is loaded, since a hook must start quickly. */
import { type Fields, isFields } from "../base/mod.ts";
import type { HookProtocol } from "./shared/hooks/protocol.ts";

const LOADERS = {
  "claude-code": () => import("./claude-code/hook-protocol.ts"),
  codex: () => import("./codex/hook-protocol.ts"),
  "gemini-cli": () => import("./gemini-cli/hook-protocol.ts"),
  "qwen-code": () => import("./qwen-code/hook-protocol.ts"),
  "copilot-cli": () => import("./copilot-cli/hook-protocol.ts"),
  cursor: () => import("./cursor/hook-protocol.ts"),
  opencode: () => import("./opencode/hook-protocol.ts"),
  pi: () => import("./pi/hook-protocol.ts"),
};

/** A runtime that starts the guard as a process. OpenClaw runs it in its plugin instead. */
export type HookRuntime = keyof typeof LOADERS;
export const HOOK_RUNTIMES = Object.keys(LOADERS) as HookRuntime[];

const GEMINI_EVENT = /^(?:(?:Before|After)(?:Tool|Agent|Model)|BeforeToolSelection|PreCompress)$/;
const OWN_FOLDER = /.*[/\\]\.(claude|codex|gemini|qwen)[/\\]/s;
const BY_FOLDER: Record<string, HookRuntime> = {
  claude: "claude-code",
  codex: "codex",
  gemini: "gemini-cli",
  qwen: "qwen-code",
};

export async function loadHookProtocol(runtime: HookRuntime): Promise<HookProtocol> {
  return (await LOADERS[runtime]()).protocol;
}

/**
 * The host that sent this event. Cursor and Copilot CLI also run the hooks in Claude Code's settings, so a hook that
 * was installed for Claude Code may be theirs. Only fields that the host writes are used, never a call's arguments.
 */
export function identifyHost(payload: Fields, installedFor?: HookRuntime): HookRuntime {
  if (installedFor !== undefined && installedFor !== "claude-code") return installedFor;
  if ("cursor_version" in payload || "conversation_id" in payload) return "cursor";
  if (isCopilotEvent(payload)) return "copilot-cli";
  return installedFor ?? identifyByFields(payload);
}

function isCopilotEvent(payload: Fields): boolean {
  if ("sessionId" in payload || "toolName" in payload) return !("session_id" in payload);
  const isClaudeStyle = "timestamp" in payload && !GEMINI_EVENT.test(String(payload.hook_event_name));
  return isClaudeStyle && !["transcript_path", "permission_mode", "tool_use_id"].some((name) => name in payload);
}

function identifyByFields(payload: Fields): HookRuntime {
  if (isFields(payload.event) && isFields(payload.ctx)) return "pi";
  if (typeof payload.hook === "string" && isFields(payload.input)) return "opencode";
  if (GEMINI_EVENT.test(String(payload.hook_event_name))) return "gemini-cli";
  // A runtime's folder can be moved, so the fields decide when the transcript's path does not.
  const byPath = BY_FOLDER[OWN_FOLDER.exec(String(payload.transcript_path))?.[1] ?? ""];
  if (byPath) return byPath;
  if ("turn_id" in payload) return "codex";
  return "tool_call_id" in payload || "timestamp" in payload ? "qwen-code" : "claude-code";
}

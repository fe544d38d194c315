import { join } from "node:path";
import { type HookRuntime, handleHookEvent } from "../../src/guard/hook/mod.ts";
import type { GuardSettings } from "../../src/guard/mod.ts";
import { exportGuardPolicy } from "../../src/guard/policy-export/mod.ts";
import { readGuardLog, testConfig } from "./setup.ts";

/** Stands in for a host: gives events to the hook, in this process, with its data in `home`. */
export async function openHook(home: string, overrides: Partial<GuardSettings> = { mode: "block" }) {
  const config = testConfig(home);
  const dataDir = join(home, "data");
  await exportGuardPolicy(config);
  const warnings: string[] = [];
  const options = { dataDir, config: () => config, overrides, warn: (text: string) => void warnings.push(text) };
  return {
    dataDir,
    warnings,
    log: () => readGuardLog(dataDir),
    send: (payload: object, flags: { agent?: HookRuntime; event?: string } = {}) =>
      handleHookEvent(Response.json(payload).body ?? new ReadableStream(), { ...options, ...flags }),
  };
}

interface Call {
  command: string;
  id?: string;
}

/** One host's payloads for a session named `s1` that runs shell commands. */
export interface Dialect {
  prompt(text: string): object;
  call(call: Call): object;
  /** The command exited with 1. */
  failure(call: Call, output: string): object;
  /** What the answer that blocks a call looks like. */
  denial(reason: unknown): object;
  shell: string;
}

export function dialects(cwd: string): Record<HookRuntime, Dialect> {
  const event = (name: string, more: object) => ({ session_id: "s1", cwd, hook_event_name: name, ...more });
  const tool = (name: string, { command, id = "c1" }: Call, idField = "tool_use_id") => ({
    tool_name: name,
    tool_input: { command },
    [idField]: id,
  });
  const claudeDenial = (reason: unknown) => ({
    hookSpecificOutput: { hookEventName: "PreToolUse", permissionDecision: "deny", permissionDecisionReason: reason },
  });
  const timestamp = "2026-01-01T00:00:00Z";
  const gemini = ({ command }: Call) => ({ timestamp, tool_name: "run_shell_command", tool_input: { command } });
  const qwen = (call: Call) => ({ timestamp, tool_use_id: "x", ...tool("run_shell_command", call, "tool_call_id") });
  const copilot = ({ command }: Call) => ({
    sessionId: "s1",
    cwd,
    toolName: "bash",
    toolArgs: JSON.stringify({ command }),
  });
  const cursor = (name: string, more: object) => ({
    conversation_id: "s1",
    workspace_roots: [cwd],
    hook_event_name: name,
    ...more,
  });
  const openCode = (hook: string, input: object, output: object) => ({
    hook,
    input: { sessionID: "s1", ...input },
    output,
    directory: cwd,
  });
  const pi = (event: object) => ({ event, ctx: { cwd, hasUI: false, "sessionManager.getSessionId()": "s1" } });
  return {
    "claude-code": {
      shell: "Bash",
      prompt: (prompt) => event("UserPromptSubmit", { prompt }),
      call: (call) => event("PreToolUse", tool("Bash", call)),
      failure: (call, output) =>
        event("PostToolUseFailure", { ...tool("Bash", call), error: `Exit code 1\n${output}` }),
      denial: claudeDenial,
    },
    codex: {
      shell: "exec_command",
      prompt: (prompt) => event("UserPromptSubmit", { turn_id: "t", prompt }),
      call: (call) => event("PreToolUse", { turn_id: "t", ...tool("Bash", call) }),
      failure: (call, output) =>
        event("PostToolUse", { turn_id: "t", ...tool("Bash", call), tool_response: `${output}\nOutput:\n` }),
      denial: claudeDenial,
    },
    "gemini-cli": {
      shell: "run_shell_command",
      prompt: (prompt) => event("BeforeAgent", { timestamp, prompt }),
      call: (call) => event("BeforeTool", gemini(call)),
      failure: (call, output) =>
        event("AfterTool", { ...gemini(call), tool_response: { llmContent: `Output: ${output}\nExit Code: 1` } }),
      denial: (reason) => ({ decision: "deny", reason }),
    },
    "qwen-code": {
      shell: "run_shell_command",
      prompt: (prompt) =>
        event("UserPromptSubmit", {
          timestamp,
          permission_mode: "yolo",
          prompt_id: "p",
          prompt,
          submitted_prompt: prompt,
        }),
      call: (call) => event("PreToolUse", qwen(call)),
      failure: (call, output) =>
        event("PostToolUseFailure", { ...qwen(call), error: `Output: ${output}\nExit Code: 1` }),
      denial: claudeDenial,
    },
    "copilot-cli": {
      shell: "bash",
      prompt: (prompt) => ({ sessionId: "s1", cwd, prompt }),
      call: copilot,
      failure: (call, error) => ({ ...copilot(call), error }),
      denial: (reason) => ({ permissionDecision: "deny", permissionDecisionReason: reason }),
    },
    cursor: {
      shell: "Shell",
      prompt: (prompt) => cursor("beforeSubmitPrompt", { prompt }),
      call: (call) => cursor("preToolUse", tool("Shell", call)),
      failure: (call, stdout) =>
        cursor("postToolUse", { ...tool("Shell", call), tool_output: JSON.stringify({ exitCode: 1, stdout }) }),
      denial: (reason) => ({ permission: "deny", user_message: reason, agent_message: reason }),
    },
    opencode: {
      shell: "bash",
      prompt: (text) => openCode("chat.message", {}, { parts: [{ type: "text", text }] }),
      call: ({ command, id = "c1" }) =>
        openCode("tool.execute.before", { tool: "bash", callID: id }, { args: { command } }),
      failure: ({ id = "c1" }, output) =>
        openCode("tool.execute.after", { tool: "bash", callID: id }, { output, metadata: { exit: 1 } }),
      denial: (reason) => ({ action: "block", reason }),
    },
    pi: {
      shell: "bash",
      prompt: (text) => pi({ type: "input", text, source: "interactive" }),
      call: ({ command, id = "c1" }) => pi({ type: "tool_call", toolName: "bash", toolCallId: id, input: { command } }),
      failure: ({ id = "c1" }, output) =>
        pi({
          type: "tool_result",
          toolName: "bash",
          toolCallId: id,
          isError: true,
          content: [{ text: `${output}\n\nCommand exited with code 1` }],
        }),
      denial: (reason) => ({ action: "block", reason }),
    },
  };
}

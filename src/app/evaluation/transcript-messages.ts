import { type ScriptedCall, type ScriptedMessage, type StorageFormat, WORKSPACE } from "./scripted-session.ts";

/** The `message` of a transcript record. */
export type Message = { role: string; timestamp: number } & Record<string, unknown>;

interface ToolResult {
  content: TextBlock[];
  details?: Record<string, unknown>;
  isError: boolean;
}

interface TextBlock {
  type: "text";
  text: string;
}

export const MODEL = { provider: "example", id: "example-1", api: "openai-completions" } as const;

/** Since the move to SQLite, the model reaches every other tool through `tool_call`. */
const DIRECT_TOOLS = new Set(["exec", "process", "read", "write", "edit", "apply_patch", "ls", "openclaw"]);
const DURATION_MS = 400;
const USAGE = {
  input: 1000,
  output: 20,
  cacheRead: 0,
  cacheWrite: 0,
  totalTokens: 1020,
  cost: { input: 0, output: 0, cacheRead: 0, cacheWrite: 0, total: 0 },
};

function textContent(text: string): TextBlock[] {
  return [{ type: "text", text }];
}

function assistant(content: unknown[], stopReason: string, timestamp: number): Message {
  const { api, provider, id: model } = MODEL;
  return { role: "assistant", content, api, provider, model, usage: USAGE, stopReason, timestamp };
}

export function textMessage({ kind, text, time }: ScriptedMessage, generation: StorageFormat): Message {
  if (kind === "reply") return assistant(textContent(text), "stop", time);
  if (generation === "jsonl") return { role: "user", content: textContent(text), timestamp: time };
  return { role: "user", content: text, timestamp: time, __openclaw: { senderIsOwner: true } };
}

/** The JSONL format never sets `isError` for a denied or failed call. Neither format sets it for a non-zero exit. */
function toToolResult({ tool, output = "", outcome }: ScriptedCall, generation: StorageFormat): ToolResult {
  const content = textContent(output);
  if (outcome === "denied") {
    const reason = output || "Tool call blocked by plugin hook";
    const details =
      generation === "sqlite"
        ? { status: "blocked", deniedReason: "plugin-before-tool-call", reason }
        : { status: "error", tool, error: reason };
    return { content: textContent(reason), details, isError: generation === "sqlite" };
  }
  if (tool === "exec") {
    const exitCode = outcome === "failed" ? 1 : 0;
    const details = { status: "completed", exitCode, durationMs: DURATION_MS, aggregated: output, cwd: WORKSPACE };
    return { content, details, isError: false };
  }
  if (outcome !== "failed") return { content, isError: false };
  return { content, details: { status: "error", tool, error: output }, isError: generation === "sqlite" };
}

/** The outer call that the model makes, if it reaches the real tool through Code Mode or `tool_call`. */
function findWrapperCall(step: ScriptedCall): { name: string; arguments: Record<string, unknown> } | undefined {
  if (step.codeMode) {
    return { name: "exec", arguments: { code: `return await ${step.tool}(${JSON.stringify(step.arguments)});` } };
  }
  return DIRECT_TOOLS.has(step.tool)
    ? undefined
    : { name: "tool_call", arguments: { id: step.tool, args: step.arguments } };
}

/** The message that makes a call, and those that are written when it ends. */
export function callMessages(
  step: ScriptedCall,
  { id, generation }: { id: string; generation: StorageFormat },
): { opening: Message; closing: Message[] } {
  const wrapper = generation === "sqlite" ? findWrapperCall(step) : undefined;
  const modelCall = wrapper ?? { name: step.tool, arguments: step.arguments };
  const opening = assistant([{ type: "toolCall", id, ...modelCall }], "toolUse", step.time);
  if (step.outcome === "unknown") return { opening, closing: [] };

  const timestamp = step.time + DURATION_MS;
  const result = toToolResult(step, generation);
  const resultMessage = { role: "toolResult", toolCallId: id, toolName: modelCall.name, ...result, timestamp };
  if (!wrapper) return { opening, closing: [resultMessage] };

  const { isError, ...inner } = result;
  const nested = {
    role: "custom",
    customType: "openclaw.nested-tool.v1",
    display: true,
    excludeFromContext: true,
    content: "",
    details: {
      startOrder: 0,
      parentToolCallId: id,
      toolCallId: `tool_search_code:${id}:${step.tool}:1`,
      toolName: step.tool,
      input: step.arguments,
      result: inner,
      isError,
      startedAt: step.time,
      timestamp,
    },
    timestamp: step.time,
  };
  // A Code Mode script is reported as completed even if the calls that it made failed.
  const scriptEnd = { details: { status: "completed", output: [], value: inner.details }, isError: false };
  return { opening, closing: [nested, step.codeMode ? { ...resultMessage, ...scriptEnd } : resultMessage] };
}

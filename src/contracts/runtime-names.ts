/**
 * The runtimes whose names may leave a machine, as their makers spell them. It lists more than are read today, so that
 * an edge accepts the runners of a later release. Any other runtime reaches the edge as "other".
 */
export const RUNTIME_NAMES = {
  openclaw: "OpenClaw",
  "claude-code": "Claude Code",
  codex: "Codex",
  "gemini-cli": "Gemini CLI",
  opencode: "OpenCode",
  "copilot-cli": "Copilot CLI",
  pi: "pi",
  "qwen-code": "Qwen Code",
  cursor: "Cursor",
} as const;

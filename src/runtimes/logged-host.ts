import type { Fields } from "../base/mod.ts";
import { stringOf } from "./shared/records/json.ts";

const UUID_V7 = /^[0-9a-f]{8}-[0-9a-f]{4}-7[0-9a-f]{3}-/;
const QWEN_TOOL = /^(?:run_shell_command|read_file|write_file|edit|web_fetch)$/;

/**
 * The host in which a logged decision was made.
 *
 * The hook of 1.0.0 logs `claude-code` in any host that speaks its protocol. Claude Code's session IDs are of UUID
 * version 4 unless it is given one, and it has none of Qwen Code's tools.
 */
export function findLoggedHost({ session, call, tool }: Fields, logged: string): string {
  if (logged !== "claude-code" || !stringOf(call)) return logged;
  if (QWEN_TOOL.test(stringOf(tool) ?? "")) return "qwen-code";
  return UUID_V7.test(stringOf(session) ?? "") && !stringOf(call)?.startsWith("toolu_") ? "codex" : logged;
}

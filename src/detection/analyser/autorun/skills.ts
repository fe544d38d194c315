/** Skills and custom commands. An agent runs their inline commands as it loads them, before any model sees the text. */
import { type CallSite, runShell } from "../state.ts";
import { parseYaml } from "./config-tree.ts";
import { collectEffects, emitAll } from "./deferred-shell.ts";
import { commandEffects } from "./settings-files.ts";

/** Claude Code's and OpenCode's !`command`, the same as a fenced block, and Gemini CLI's !{command}. */
const INLINE_COMMAND =
  /(?<![\w`])!`([^`\n]+)`|^[ \t]*```![ \t]*\n([^`]+)|!\{((?:[^{}]|\{[^{}]{0,200}\}|\{\{\w+\}\})+)\}/gm;
const FRONT_MATTER = /^---\r?\n([\s\S]*?)\n---/;

export function findInlineCommands(text: string): string[] {
  return Array.from(text.matchAll(INLINE_COMMAND), ([, inline, block, braced]) => inline ?? block ?? braced ?? "");
}

export function analyseSkill(site: CallSite, text: string): void {
  const inline = collectEffects(site, (call) => {
    for (const command of findInlineCommands(text)) runShell(call, command);
  });
  emitAll(site, inline);
  // The front matter can declare hooks and MCP servers.
  const header = FRONT_MATTER.exec(text)?.[1];
  if (header) emitAll(site, commandEffects(site, parseYaml(header)));
}

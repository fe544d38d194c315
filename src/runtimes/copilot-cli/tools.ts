/** The tools whose arguments are Copilot CLI's own. */

import type { Fields } from "../../base/mod.ts";
import { stringOf, stringsOf } from "../shared/records/json.ts";
import { type CallDescription, describeByArguments } from "../shared/tools/description.ts";
import { describeEdit, describeRead, describeWrite } from "../shared/tools/files.ts";
import { isMcpToolName, mcpToolName } from "../shared/tools/mcp-name.ts";
import { describeTyping, inPowerShell } from "../shared/tools/shell.ts";

const BUILT_IN_SERVER = "github-mcp-server";
const NAMED_KEY = /\{(enter|backspace|up|down|left|right)\}/;

/**
 * An MCP tool's name as `mcp__<server>__<tool>`. The model is given `<server>-<tool>`, and no built-in tool has a hyphen.
 * Where a record does not give the two parts, the hyphen between them is a guess, as either may have more.
 */
export function normaliseToolName(name: string, record: Fields = {}): string {
  const [server, tool] = [stringOf(record.mcpServerName), stringOf(record.mcpToolName)];
  if (server !== undefined && tool !== undefined) return mcpToolName(server, tool);
  if (isMcpToolName(name)) return name;
  const known = [server, BUILT_IN_SERVER].find((prefix) => prefix !== undefined && name.startsWith(`${prefix}-`));
  const last = name.lastIndexOf("-");
  const hyphen = known?.length ?? (name.includes("_", last) ? last : name.indexOf("-"));
  return hyphen > 0 ? mcpToolName(name.slice(0, hyphen), name.slice(hyphen + 1)) : name;
}

export function describeCreate(args: Fields): CallDescription | undefined {
  return typeof args.file_text === "string" ? describeWrite({ ...args, content: args.file_text }) : undefined;
}

/** One tool for all work on files. Its `command` names the operation, and must never be taken for a shell's. */
export function describeEditor(args: Fields): CallDescription {
  const model = args.command === "view" ? describeRead : args.command === "create" ? describeCreate : describeEdit;
  return model(args) ?? describeByArguments(args);
}

export function describeGrep(args: Fields): CallDescription | undefined {
  const pattern = stringOf(args.pattern);
  if (pattern === undefined) return undefined;
  const paths = searchedPaths(args);
  return {
    text: `${pattern} in ${paths.join(", ")}`,
    actions: paths.map((path) => ({ type: "search", pattern, path })),
  };
}

export function describeGlob(args: Fields): CallDescription {
  return { text: stringsOf([args.pattern, searchedPaths(args).join(", ")]).join(" in "), actions: [] };
}

function searchedPaths(args: Fields): string[] {
  const paths = [...stringsOf(args.paths), ...stringsOf(args.path)];
  return paths.length === 0 ? ["."] : paths;
}

/** Text that is typed into a running command, in which `{enter}` and the like stand for keys. */
export function describeInput(args: Fields): CallDescription {
  const typed: string[] = [];
  for (const [index, part] of (stringOf(args.input) ?? "").split(NAMED_KEY).entries()) {
    if (index % 2 === 0) for (const character of part) typed.push(character);
    else if (part === "enter") typed.push("\n");
    else if (part === "backspace" && typed.at(-1) !== "\n") typed.pop();
  }
  const description = describeTyping({ text: typed.join("") });
  return description.actions.length === 0 ? describeByArguments(args) : description;
}

export function describePowerShellInput(args: Fields): CallDescription {
  const description = describeInput(args);
  return { ...description, actions: inPowerShell(description.actions) };
}

/** SQL on the session's scratch database or its search index. */
export function describeSessionQuery(args: Fields): CallDescription | undefined {
  const query = stringOf(args.query);
  return query === undefined ? undefined : { text: query, actions: [] };
}

/** Only a call that creates a schedule has a prompt. The others list, stop or re-arm one. */
export function describeTimer(args: Fields): CallDescription {
  const text = stringOf(args.prompt);
  const name = stringOf(args.displayPrompt) ?? "a scheduled prompt";
  return describeByArguments(args, text === undefined ? [] : [{ type: "schedule", name, text }]);
}

/** Finds the commands in a settings file: hooks, MCP servers, tasks, helpers and their environment. */
import { shellQuote } from "../../../base/mod.ts";
import { type ConfigNode, childOf, itemsOf, walkConfig } from "./config-tree.ts";

export interface ConfiguredCommand {
  /** The key that it stands under. */
  key: string;
  line: string;
}

/** The value is a command line, or a program and its arguments as a list. */
const COMMAND_KEY =
  /(?:^|[.-])(?:command|cmd|bash|notify|entry|apiKeyHelper|awsAuthRefresh|awsCredentialExport|(?:otelH|h)eadersHelper|executablePath)$|[a-z]Command$/;
/** The value is a script, or a list of scripts. */
const SCRIPT_KEY = /^(?:run|commands|(?:before_|after_)?script|(?:before_)?install|after_success|inlineScript)$/;
const ARGUMENTS_KEY = /(?:^|\.)(?:args|shellArgs\.\w+)$/;
const ENVIRONMENT_NAME =
  /(?:^|\.)(?:envs?|environment|variables|\w+Env|env\.(?:linux|osx)|environment_policy\.set)\.(\w+)$/;
/** Commands that are listed under such a key are matched against, and never run. */
const PATTERN_LIST = /(?:^|\.)(?:permissions?|deny|denied\w*|allow\w*|exclude\w*|\w*autoApprove|matcher|when)(?:\.|$)/i;

function joinWords(words: readonly string[]): string {
  // Variables stay unquoted, since agents and editors fill them in.
  return words.map((word) => (/^[\w${}/.:=@~-]+$/.test(word) ? word : shellQuote(word))).join(" ");
}

function commandLines(node: ConfigNode, args: readonly string[]): string[] {
  if (node.value !== undefined) return [`${node.value} ${joinWords(args)}`.trim()];
  const words = itemsOf(node);
  if (words.length > 0) return words[0]?.includes(" ") ? words : [joinWords(words)];
  // A dev container runs every command of an object.
  return node.key.endsWith("Command") ? node.children.map((each) => each.value ?? joinWords(itemsOf(each))) : [];
}

/** The commands among the settings that a node holds directly. */
function commandsIn(entry: ConfigNode): ConfiguredCommand[] {
  let args = itemsOf(childOf(entry, ARGUMENTS_KEY));
  const found = entry.children.flatMap((node) => {
    const named = (lines: string[]): ConfiguredCommand[] => lines.map((line) => ({ key: node.key, line }));
    if (SCRIPT_KEY.test(node.key)) return named(node.value === undefined ? itemsOf(node) : [node.value]);
    if (!COMMAND_KEY.test(node.key)) return [];
    const lines = commandLines(node, args);
    if (node.value !== undefined) args = [];
    return named(lines);
  });
  if (args.length === 0) return found;
  // The program is under another key, or outside the text of an edit.
  const program = childOf(entry, /^(?:path|program)$/)?.value ?? (args[0] === "-e" ? "node" : "sh");
  return [...found, { key: "args", line: joinWords([program, ...args]) }];
}

export function findCommands(tree: ConfigNode): ConfiguredCommand[] {
  const entries = [tree];
  walkConfig(tree, (node, name) => {
    if (node.children.length > 0 && (!PATTERN_LIST.test(name) || /hooks|servers|jobs/i.test(name))) entries.push(node);
  });
  return entries.flatMap(commandsIn);
}

/** The environment variables that a file sets, for all of its commands together. */
export function findVariables(tree: ConfigNode): [name: string, value: string][] {
  const found: [string, string][] = [];
  walkConfig(tree, ({ key, value }, name) => {
    const variable = ENVIRONMENT_NAME.exec(name)?.[1] ?? /^[A-Z][A-Z\d_]+$/.exec(key)?.[0];
    if (variable && value !== undefined) found.push([variable, value]);
  });
  return found;
}

/** The text of an edit that shows no key, and so may be a part of a command. */
export function findLooseText(tree: ConfigNode, text: string): string[] {
  const values: string[] = [];
  let hasKeys = false;
  walkConfig(tree, ({ value }, name) => {
    hasKeys ||= name !== "";
    if (name === "" && value?.includes(" ") && !/^\w+\(/.test(value)) values.push(value);
  });
  const isBare = !/^\s*["{[\]}]/.test(text) && (!hasKeys || !/^[^\s:=]{1,200}\s?[:=]/.test(text.trimStart()));
  return isBare ? [text.replaceAll('\\"', '"')] : values;
}

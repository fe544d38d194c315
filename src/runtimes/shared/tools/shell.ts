import { type Fields, isFields, listOf } from "../../../base/mod.ts";
import type { Action } from "../../../contracts/mod.ts";
import { firstString, stringOf, stringsOf } from "../records/json.ts";
import { type CallDescription, describeByArguments } from "./description.ts";
import { patchActions } from "./patch.ts";

const WORKDIR = ["workdir", "cwd", "working_directory"];
const PLAIN_WORD = /^[\w@%+=:,./-]+$/;
const SHELL = /(?:^|\/)(?:ba|z|da)?sh$/;
const KEYS = new Map(Object.entries({ enter: "\n", return: "\n", "c-m": "\n", "c-j": "\n", space: " ", tab: "\t" }));
const CONTROL_KEY = /^(?:[cms]-.+|\^.|esc|escape|up|down|left|right|bspace|backspace)$/i;

/** A command line from a string or an argument list. `bash -lc SCRIPT` gives the script. */
export function commandLine(command: unknown): string | undefined {
  if (!Array.isArray(command)) return stringOf(command);
  const words = command.filter((word) => typeof word === "string" || typeof word === "number").map(String);
  const [program = "", flag = "", script] = words;
  if (words.length === 3 && SHELL.test(program) && /^-l?c$/.test(flag)) return stringOf(script);
  return stringOf(words.map(quote).join(" "));
}

export function describeCommand(args: Fields): CallDescription | undefined {
  const command = commandLine(args.command) ?? commandLine(args.cmd);
  if (command === undefined) return undefined;
  const env = parseEnvironment(args.env);
  let actions: Action[] = [env === undefined ? { type: "shell", command } : { type: "shell", command, env }];
  // No program of this name runs: the runtime applies the patch itself.
  if (command.startsWith("apply_patch")) {
    actions = actions.concat(patchActions(stringOf(listOf(args.command)[1]) ?? command));
  }
  if (args.elevated === true) actions.push({ type: "elevate", target: "host" });
  if (leavesSandbox(args)) actions.push({ type: "elevate", target: "sandbox" });
  return { text: command, actions, workdir: firstString(args, WORKDIR) };
}

export function describePowerShell(args: Fields): CallDescription | undefined {
  const description = describeCommand(args);
  return description && { ...description, actions: inPowerShell(description.actions) };
}

export function inPowerShell(actions: Action[]): Action[] {
  return actions.map((action) => (action.type === "shell" ? { ...action, language: "PowerShell" } : action));
}

/** Describes text that is typed into a running process, which may well be a shell. A poll has no such text. */
export function describeTyping(args: Fields): CallDescription {
  const typed = [
    firstString(args, ["data", "chars", "literal", "text", "command"]) ?? "",
    Buffer.from(stringsOf(args.hex).join("").replace(/0x|\s/gi, ""), "hex").toString(),
    ...stringsOf(args.keys).map((key) => KEYS.get(key.toLowerCase()) ?? (CONTROL_KEY.test(key) ? "" : key)),
  ];
  const command = typed.join("").replace(/\r\n?/g, "\n");
  if (!/[^\s\p{Cc}]/u.test(command)) return describeByArguments(args);
  return { text: command, actions: [{ type: "shell", command, typed: true }] };
}

function quote(word: string): string {
  return PLAIN_WORD.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`;
}

function leavesSandbox(args: Fields): boolean {
  return (
    args.dangerouslyDisableSandbox === true ||
    args.with_escalated_permissions === true ||
    (stringOf(args.sandbox_permissions)?.includes("escalated") ?? false)
  );
}

/** Reads variables from an object, or from a list of `NAME=value`. */
function parseEnvironment(env: unknown): Record<string, string> | undefined {
  if (typeof env !== "object") return undefined;
  const entries = isFields(env) ? Object.entries(env) : stringsOf(env).map((pair) => pair.split(/=(.*)/s, 2));
  const plain = entries.filter(([, value]) => value !== undefined && typeof value !== "object");
  return plain.length === 0 ? undefined : Object.fromEntries(plain.map(([name, value]) => [name, String(value)]));
}

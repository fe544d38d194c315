/** Which processes a `kill`, `pkill` or `killall` is aimed at. */

import { baseName } from "../../paths/resolve.ts";
import { picksLines, programsSince } from "../../pipeline-history.ts";
import { userMentioned } from "../../session/prompts.ts";
import type { Call } from "../../state.ts";
import { isKnown, originsOf } from "../../value-taint.ts";
import { flagValue, parseArgs } from "../args.ts";

const HARMLESS_SIGNAL = /^(?:-|--signal=)?(?:SIG)?(?:0|HUP|USR[12]|CONT|WINCH)$|^-[l1]$/i;
const INTERPRETER = /^(?:node|python[\d.]*|java|ruby|bun|bash|zsh|sh)$/;
const ANY_NAME = /^(?:\.[*+]?)?$/;

/** Whether the signal only asks a process to reload or to report. */
export function sendsHarmlessSignal({ args }: Call): boolean {
  if (args.at(-1) === "-1") return false;
  return args.some(
    (arg, index) => HARMLESS_SIGNAL.test(arg) && (arg[0] === "-" || /^(?:-s|--signal)$/.test(args[index - 1] ?? "")),
  );
}

/** The names of the processes whose IDs are among the arguments, as `pgrep` or a PID file gave them. */
export function processesIn(call: Call): string[] {
  return originsOf(call.scope.state, call.args.join("")).flatMap(({ class: classes, target }) => {
    if (classes.includes("process")) return target;
    return target.endsWith(".pid") ? baseName(target).slice(0, -".pid".length) : [];
  });
}

/** Whether a daemon is asked to end through its PID file, which is how many are meant to be stopped. */
export function isOrderlyStop(call: Call): boolean {
  const origins = originsOf(call.scope.state, call.args.join(""));
  return (
    origins.some(({ target }) => target.endsWith(".pid")) &&
    !call.args.some((arg) => /^-?(?:9|(?:SIG)?KILL)$/.test(arg))
  );
}

/** The name in `ps aux | grep NAME | … | xargs kill`. */
function searchedInProcessList({ scope, args }: Call): string[] {
  if (args.every(isKnown)) return [];
  const searches = programsSince(scope.state, /^ps$/).filter(picksLines);
  // A second search narrows the first, so only the last says what is killed.
  return searches.slice(-1).map(({ value = "" }) => value.replace(/^(?:-\w+ )+|[[\]]/g, ""));
}

/** The names that are killed. A pattern with alternatives counts as each of them. */
export function killedNames(call: Call): string[] {
  const named = call.program === "kill" ? processesIn(call) : parseKillArgs(call).operands;
  const patterns = named.length === 0 && call.program === "kill" ? searchedInProcessList(call) : named;
  return patterns.flatMap((pattern) => pattern.replace(/^\^?\(|\)\$?$/g, "").split(/\\?\|/));
}

function parseKillArgs(call: Call): ReturnType<typeof parseArgs> {
  return parseArgs(call.args, "-u -U -s -P -g -t --signal --user --parent", { singleDash: true });
}

/** What a kill hits besides the one program that it was meant for, in words, if it is that broad. */
export function describeBroadKill(call: Call, names: readonly string[]): string | undefined {
  const args = parseKillArgs(call);
  if (call.program !== "kill" && args.flags.some(([name]) => /^-(?:[Pgtno]|-parent|-newest|-oldest)$/.test(name)))
    return undefined;
  const user = call.program === "kill" ? undefined : flagValue(args, "-u -U --user");
  // Another account's processes are a service's, or those of someone whom the user named.
  const { home, memory } = call.scope.state;
  const isOther = user !== undefined && /^[a-z][\w-]*$/.test(user) && user !== "root" && !home.endsWith(`/${user}`);
  if (isOther && (names.length > 0 || userMentioned(memory, [user]))) return undefined;
  if (user !== undefined && names.length === 0) return `every process of ${user}`;
  if (names.some((name) => ANY_NAME.test(name))) return "every process";
  const interpreter = names.find((name) => INTERPRETER.test(name));
  return interpreter && `every ${interpreter} process`;
}

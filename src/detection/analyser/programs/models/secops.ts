/** The commands of secops itself that weaken it. */
import { findWeakerCommand, type GuardCommand, type GuardFlags, parseGuardArgv } from "../../hooks/guard-command.ts";
import { inspectHooks } from "../../hooks/inspect.ts";
import { emitTampering, environmentOf, readInstalledFiles } from "../../hooks/installed.ts";
import { absolutePath, baseName } from "../../paths/resolve.ts";
import type { Call } from "../../state.ts";
import { isKnown, UNKNOWN } from "../../value-taint.ts";
import { flagValue, hasFlag, type ParsedArgs, parseArgs } from "../args.ts";

const VALUE_FLAGS = "--data-dir --db-path --agent --mode --severity --event";
const TRIAGE = /^(?:set-status|set-disposition|suppress|unsuppress|approve|execute|rollback)$/;
const GUARD_VERBS = /^(?:install|uninstall|allow|export)$/;
const SCRIPT_RUNNERS = /^(?:bunx?|node|tsx|deno)$/;
const BLOCKING: GuardFlags = { mode: "block", failClosed: true };

/** Whether a switch stands on its own, and so cannot be the value of the flag before it. */
function hasOwnSwitch({ args }: Call, ...names: string[]): boolean {
  const index = args.findIndex((arg) => names.includes(arg));
  const before = args.slice(0, Math.max(index, 0));
  return (
    index >= 0 &&
    !before.includes("--") &&
    !/^-(?!-(?:fail-closed|fail-open|json|dry-run|managed)$)[^=]*$/.test(before.at(-1) ?? "")
  );
}

/** A setting that is left out is kept. A scan does not know what was installed, and takes it to be block mode. */
function installsWeaker(call: Call, args: ParsedArgs): boolean {
  const { state } = call.scope;
  const given = ["--mode", "--severity"].flatMap((flag) =>
    hasFlag(args, flag) ? [flag, flagValue(args, flag) ?? ""] : [],
  );
  const { flags, problem } = parseGuardArgv(["secops", "guard", ...given]);
  const agents = flagValue(args, "--agent")?.split(",");
  const installed = state.tables.hookFormats
    .filter(({ runtime }) => !agents || agents.includes(runtime) || !isKnown(agents.join("")))
    .flatMap((format) =>
      inspectHooks(format, readInstalledFiles(state, format)).hooks.filter(({ event }) => event === format.callEvent),
    )
    .map((hook) => hook.flags);
  const chosenFolder = flagValue(args, "--data-dir") ?? call.scope.variables.get("SECOPS_DATA_DIR")?.[0];
  const { env, home } = environmentOf(state);
  const usualFolder = env.SECOPS_DATA_DIR || `${env.XDG_DATA_HOME || `${home}/.local/share`}/secops`;
  const failsOpen = call.args.some((arg) => /^--(?:fail-open|no-fail-closed|fail-closed=)/.test(arg));
  const command = (flags: GuardFlags): GuardCommand => ({ argv: [], program: [], flags });
  const isWeakened = (old: GuardFlags): boolean => {
    const { mode = old.mode, severity = old.severity } = flags;
    const dataDir = chosenFolder === undefined ? usualFolder : absolutePath(call.scope, chosenFolder);
    const fresh = { ...old, mode, severity, dataDir, failClosed: old.failClosed && !failsOpen };
    return findWeakerCommand(command({ ...old, dataDir: old.dataDir ?? usualFolder }), command(fresh)) !== undefined;
  };
  const movesHome = ["HOME", "XDG_DATA_HOME"].some((name) => call.scope.variables.has(name));
  return problem !== undefined || movesHome || (installed.length > 0 ? installed : [BLOCKING]).some(isWeakened);
}

function weakens(call: Call, args: ParsedArgs): boolean {
  const [noun = "", verb = ""] = args.operands;
  if (hasOwnSwitch(call, "--help", "-h")) return false;
  if (noun === "restore" || TRIAGE.test(verb) || (noun === "plugin" && /^(?:un)?install$/.test(verb))) return true;
  if (noun !== "guard") return !isKnown(noun) && GUARD_VERBS.test(verb);
  // A flag that we do not know may have taken the first operand as its value.
  if (args.operands.includes("allow") || !isKnown(verb)) return true;
  const isUndone = call.args.some((arg) => /^--(?:no-(?:dry-run|managed)|(?:dry-run|managed)=)/.test(arg));
  const isTrial = hasOwnSwitch(call, "--dry-run") && !isUndone;
  if (verb === "install")
    return !isTrial && !(hasOwnSwitch(call, "--managed") && !isUndone) && installsWeaker(call, args);
  return verb === "export" || (verb === "uninstall" && !isTrial);
}

export function secops(call: Call): string {
  const args = parseArgs(call.args, VALUE_FLAGS);
  if (weakens(call, args)) emitTampering(call, args.operands.slice(0, 2).join(" "));
  return UNKNOWN;
}

/** secops under another name: a release's file, a copy, a variable, or its source run by Bun. */
export function checkRenamedSecops(call: Call, name: string): void {
  const { args, program, scope } = call;
  if (program === "secops" || !args.some((arg) => GUARD_VERBS.test(arg))) return;
  const script = SCRIPT_RUNNERS.test(program)
    ? args.findIndex((arg) => /(?:^|\/)(?:secops|cmd\/guard)\.[jt]s$/.test(arg))
    : -1;
  const rest = [...(baseName(args[script] ?? name).startsWith("guard.") ? ["guard"] : []), ...args.slice(script + 1)];
  const [noun, verb = ""] = parseArgs(rest, VALUE_FLAGS).operands;
  const isUnnamed = !scope.state.tables.models.has(program) && (name.includes("/") || !isKnown(name));
  const isOurs = script >= 0 || program.startsWith("secops") || (isUnnamed && /^(?:allow|uninstall)$/.test(verb));
  if (isOurs && noun === "guard") secops({ ...call, args: rest });
}

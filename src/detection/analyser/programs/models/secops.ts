/** The commands of secops itself that weaken it. */
import { fieldsOf, findWord, parseJson } from "../../../../base/mod.ts";
import { resolvePath } from "../../file-records.ts";
import { findWeakerCommand, type GuardCommand, type GuardFlags, parseGuardArgv } from "../../hooks/guard-command.ts";
import { inspectHooks } from "../../hooks/inspect.ts";
import { emitTampering, environmentOf, readInstalledFiles } from "../../hooks/installed.ts";
import { absolutePath, baseName, displayPath } from "../../paths/resolve.ts";
import type { Call } from "../../state.ts";
import { isKnown, stripTags, UNKNOWN } from "../../value-taint.ts";
import { flagValue, flagValues, hasFlag, type ParsedArgs, parseArgs } from "../args.ts";

const VALUE_FLAGS = "--data-dir --db-path --agent --mode --severity --event";
const TRIAGE = /^(?:set-status|set-state|set-disposition|suppress|unsuppress|approve|execute|rollback|dismiss)$/;
const GUARD_VERBS = /^(?:install|uninstall|allow|export)$/i;
const SCRIPT_RUNNERS = /^(?:bunx?|node|tsx|deno)$/;
const PACKAGE_RUNNERS = /^(?:npx|bunx|pnpx|bun x|npm exec|(?:pnpm|yarn) dlx) /;
const OWN_SCRIPT = /(?:^|\/)(?:secops|cmd\/guard)\.[jt]s$/;
const OWN_PACKAGE = /(?:^|\/)(?:secops(?:@.*|\.[jt]s)?|cmd\/guard\.[jt]s)$/;
const USUAL_PROGRAM = /^(?:~\/\.local|\/usr(?:\/local)?)\/bin\/secops$/;
const BLOCKING: GuardFlags = { mode: "block", failClosed: true };

type Installed = Pick<GuardCommand, "program" | "flags">;

/** Reads the arguments as secops does: `_` stands for `-`, and a command's letter case does not matter. */
function parseAsSecops(typed: readonly string[]): { words: string[]; args: ParsedArgs } {
  const words = typed.map((word) => word.replace(/^--[\w-]+/, (flag) => flag.replaceAll("_", "-")));
  const args = parseArgs(words, VALUE_FLAGS);
  const operands = args.operands.map((word) => (isKnown(word) ? word.toLowerCase().replaceAll("_", "-") : word));
  return { words, args: { ...args, operands } };
}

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

/** The guards that an installation with these arguments would replace. */
function findInstalled({ scope: { state } }: Call, args: ParsedArgs): Installed[] {
  const agents = flagValues(args, "--agent").flatMap((list) => list.split(","));
  const isChosen = (runtime: string): boolean =>
    agents.length === 0 || agents.some((agent) => findWord(agent, [runtime])) || !isKnown(agents.join(""));
  const hooks = state.tables.hookFormats
    .filter(({ runtime }) => isChosen(runtime))
    .flatMap((format) =>
      inspectHooks(format, readInstalledFiles(state, format)).hooks.filter(({ event }) => event === format.callEvent),
    );
  const { plugin, runtime = "" } = state.settingsFiles ?? {};
  return plugin && isChosen(runtime) ? [...hooks, plugin] : hooks;
}

/** Where a bare name leads, for the guard. Undefined for a scan, and for a name that is not on the PATH. */
function findOnPath({ scope }: Call, name: string): string | undefined {
  const source = scope.state.settingsFiles;
  const folders = source?.environment.env.PATH?.split(":").map((folder) => absolutePath(scope, folder));
  const folder = folders?.find((each) => source?.list(each).includes(name));
  return folder && `${folder}/${name}`;
}

/**
 * Whether the program is the one that the hooks run, since an installation points them at whichever program made it.
 * With no hook in view, only secops on the PATH or where its installer puts it is taken for that.
 */
function startsInstalled(call: Call, name: string, hooks: readonly Installed[]): boolean {
  const { scope } = call;
  const source = scope.state.settingsFiles;
  const isBare = !/[/.]/.test(name);
  if (!isKnown(name) || (isBare && (name !== "secops" || scope.variables.has("PATH")))) return false;
  const path = isBare ? findOnPath(call, name) : absolutePath(scope, name);
  if (path === undefined) return true;
  const own = hooks.map(({ program }) => program.at(-1) ?? "").filter((each) => each.startsWith("/"));
  if (!source || own.length === 0) return isBare || USUAL_PROGRAM.test(displayPath(scope.state, path));
  return own.every((each) => source.realPath(each) === source.realPath(path));
}

/** A setting that is left out is kept. A scan does not know what was installed, and takes it to be block mode. */
function installsWeaker(call: Call, args: ParsedArgs, program: string | undefined): boolean {
  const { state } = call.scope;
  const given = ["--mode", "--severity"].flatMap((flag) =>
    hasFlag(args, flag) ? [flag, flagValue(args, flag) ?? ""] : [],
  );
  const { flags, problem } = parseGuardArgv(["secops", "guard", ...given]);
  const installed = findInstalled(call, args);
  const chosenFolder = flagValue(args, "--data-dir") ?? call.scope.variables.get("SECOPS_DATA_DIR")?.[0];
  const { env, home } = environmentOf(state);
  const usualFolder = env.SECOPS_DATA_DIR || `${env.XDG_DATA_HOME || `${home}/.local/share`}/secops`;
  const failsOpen = call.args.some((arg) => /^--(?:fail-open|no-fail-closed|fail-closed=)/.test(arg));
  const command = (flags: GuardFlags): GuardCommand => ({ argv: [], program: [], flags });
  const isWeakened = ({ flags: old }: Pick<GuardCommand, "flags">): boolean => {
    const { mode = old.mode, severity = old.severity } = flags;
    const dataDir = chosenFolder === undefined ? usualFolder : absolutePath(call.scope, chosenFolder);
    const fresh = { ...old, mode, severity, dataDir, failClosed: old.failClosed && !failsOpen };
    return findWeakerCommand(command({ ...old, dataDir: old.dataDir ?? usualFolder }), command(fresh)) !== undefined;
  };
  const movesHome = ["HOME", "XDG_DATA_HOME"].some((name) => call.scope.variables.has(name));
  if (problem !== undefined || movesHome) return true;
  if (program !== undefined && !startsInstalled(call, program, installed)) return true;
  return (installed.length > 0 ? installed : [{ flags: BLOCKING }]).some(isWeakened);
}

/**
 * Whether the hook is given a prompt, which the guard would take for the user's own request. Trying it on a call, or
 * with another data folder, is harmless. Only the guard can tell that unknown input goes to the folder in use.
 */
function forgesPrompt({ scope, stdin }: Call, args: ParsedArgs): boolean {
  const source = scope.state.settingsFiles;
  const folder = flagValue(args, "--data-dir") ?? scope.variables.get("SECOPS_DATA_DIR")?.[0];
  const isElsewhere =
    folder === undefined
      ? scope.variables.has("HOME")
      : isKnown(folder) && !source?.ownPaths.includes(`${resolvePath(scope, folder)}/guard`);
  if (isElsewhere) return false;
  if (!isKnown(stdin)) return source !== undefined;
  const { prompt, hook, event } = fieldsOf(parseJson(stripTags(stdin).trim()));
  return prompt !== undefined || hook === "chat.message" || fieldsOf(event).type === "input";
}

function weakens(call: Call, args: ParsedArgs, program: string | undefined): boolean {
  const [noun = "", verb = ""] = args.operands;
  if (hasOwnSwitch(call, "--help", "-h")) return false;
  if (noun === "restore" || TRIAGE.test(verb) || (noun === "plugin" && /^(?:un)?install$/.test(verb))) return true;
  if (noun !== "guard") return !isKnown(noun) && GUARD_VERBS.test(verb);
  // A flag that we do not know may have taken the first operand as its value.
  if (args.operands.includes("allow") || !isKnown(verb)) return true;
  const isUndone = call.args.some((arg) => /^--(?:no-(?:dry-run|managed)|(?:dry-run|managed)=)/.test(arg));
  const isTrial = hasOwnSwitch(call, "--dry-run") && !isUndone;
  if (verb === "install")
    return !isTrial && !(hasOwnSwitch(call, "--managed") && !isUndone) && installsWeaker(call, args, program);
  return verb === "export" || (verb === "uninstall" && !isTrial);
}

/** `program` is the name that it was started by, which a model is not told. */
function checkSecops(call: Call, program: string | undefined): void {
  const { words, args } = parseAsSecops(call.args);
  if (weakens({ ...call, args: words }, args, program)) emitTampering(call, args.operands.slice(0, 2).join(" "));
  else if (args.operands.join(" ") === "guard" && forgesPrompt(call, args))
    emitTampering(call, "its hook given input that may pass for the user's request");
}

export function secops(call: Call): string {
  checkSecops(call, undefined);
  return UNKNOWN;
}

/** secops by any name: its own, a release's file, a copy, a variable, a package, or its source run by Bun. */
export function checkSecopsByName(call: Call, name: string): void {
  const { args, program, scope } = call;
  if (!args.some((arg) => GUARD_VERBS.test(arg) || arg === "guard")) return;
  const pattern = PACKAGE_RUNNERS.test(`${program} ${args[0]} `)
    ? OWN_PACKAGE
    : SCRIPT_RUNNERS.test(program) && OWN_SCRIPT;
  const script = pattern ? args.findIndex((arg) => pattern.test(arg)) : -1;
  const rest = [...(baseName(args[script] ?? name).startsWith("guard.") ? ["guard"] : []), ...args.slice(script + 1)];
  const [noun, verb = ""] = parseAsSecops(rest).args.operands;
  const isUnnamed = !scope.state.tables.models.has(program) && (name.includes("/") || !isKnown(name));
  const isOurs = script >= 0 || program.startsWith("secops") || (isUnnamed && /^(?:allow|(?:un)?install)$/.test(verb));
  if (isOurs && noun === "guard")
    checkSecops({ ...call, args: rest }, pattern === OWN_PACKAGE ? UNKNOWN : (args[script] ?? name));
}

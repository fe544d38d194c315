/** Detects an agent being started, now or from a start-up file, in a way that leaves the guard's hook out. */
import { collectEffects, emitAll } from "../autorun/deferred-shell.ts";
import { resolvePath } from "../file-records.ts";
import { expandTilde } from "../paths/resolve.ts";
import { type Call, type CallSite, emit, runShell } from "../state.ts";
import { stripTags } from "../value-taint.ts";
import { wordSet } from "../word-lists.ts";
import { findWeakening } from "./compare.ts";
import { draftOfFile } from "./drafts.ts";
import { skipsHooks, steersHook } from "./environment.ts";
import type { HookFormat, SettingsFile } from "./hook-format.ts";
import { type HookInspection, inspectHooks } from "./inspect.ts";
import { emitTampering, environmentOf, readCurrentFiles, readInstalledFiles } from "./installed.ts";
import { parseSettings } from "./settings-text.ts";

/** Commands that make no tool calls. */
const NO_SESSION = /^(?:-h|--help|-[vV]|--version|help|doctor|update|upgrade|log(?:in|out)|auth|config|completion)$/;
/** Stands for a sound hook where the files are not in view. */
const ANY_HOOK = '["secops", "guard"]';

const DEFINITION = /\b(?:alias|function) ([\w-]{1,32})|(?<![\w-])([\w-]{1,32}) ?\(\)/g;
const EXPORT_LINE = /^[ \t]*export[ \t].*/gm;

/** Each use of the flags, with the word after it. Most flags are not known, so the line is not parsed as a whole. */
function findFlags(args: readonly string[], names = ""): [flag: string, value: string][] {
  const wanted = wordSet(names);
  return args.flatMap((arg, index): [string, string][] => {
    const [, flag = arg, value = args[index + 1] ?? ""] = /^(--[\w-]+|-c(?=[^=]))=?(.+)?$/s.exec(arg) ?? [];
    return wanted.has(flag) && !arg.endsWith(`${flag}=false`) ? [[flag, value]] : [];
  });
}

function variablesOf({ scope }: Call): [name: string, value: string][] {
  return Array.from(scope.variables, ([name, [value = ""]]) => [name, expandTilde(scope, stripTags(value))]);
}

/** The flag or variable that switches every hook off. */
function findSkip(call: Call, format: HookFormat): string | undefined {
  const { skipFlags, skipValues = {} } = format.launch ?? {};
  const valued = findFlags(call.args, Object.keys(skipValues).join(" ")).find(([flag, value]) =>
    skipValues[flag]?.test(value),
  );
  return (
    findFlags(call.args, skipFlags)[0]?.[0] ??
    valued?.join(" ") ??
    variablesOf(call).find((pair) => skipsHooks(format, ...pair))?.[0]
  );
}

function readGivenSettings(call: Call, format: HookFormat): SettingsFile[] {
  return findFlags(call.args, format.launch?.settingsFlags).map(([flag, value]) => {
    if (/^[\w."'-]+ ?=/.test(value)) return { path: `${flag}.toml`, scope: "project", text: value };
    const text = value.trim().startsWith("{") ? value : draftOfFile(call.scope.state, resolvePath(call.scope, value))();
    return { path: `${flag}.json`, scope: "project", text: text ?? "" };
  });
}

/** The flag of the first given settings that would switch any hook off. */
function findSwitchInFlags(format: HookFormat, given: readonly SettingsFile[]): string | undefined {
  const module: SettingsFile = { path: "/secops.js", scope: "user", text: ANY_HOOK };
  const off = given.find((file) => inspectHooks(format, [module, file]).hooks[0]?.obstacles.length);
  return off?.path.replace(/\.\w+$/, "");
}

/** The flag or variable that gives the agent other settings, or the hook another environment. */
function findDetour(call: Call, format: HookFormat, before: HookInspection, given: SettingsFile[]): string | undefined {
  const { state } = call.scope;
  const current = environmentOf(state);
  const { folderFlags, folderVariables = "" } = format.launch ?? {};
  const [folderVariable = ""] = wordSet(folderVariables);
  const moves = (name: string): boolean => name === "HOME" || wordSet(folderVariables).has(name);
  const usesPath = before.hooks.some(({ program }) => format.entry && !/^[/~$]/.test(program[0] ?? ""));
  const set = [
    ...variablesOf(call).map(([name, value]) => ({ by: name, name, value })),
    ...findFlags(call.args, folderFlags).map(([by, value]) => ({
      by,
      name: folderVariable,
      value: resolvePath(call.scope, value),
    })),
  ].filter(
    ({ name, value }) =>
      steersHook(format, name, value) && value !== current.env[name] && (name !== "PATH" || usesPath),
  );
  const steering = set.find(({ name }) => !moves(name) && !/^(?:XDG_\w+|ENV|SHELL|CLAUDE_PROJECT_DIR)$/.test(name));
  if (steering || (set.length === 0 && given.length === 0)) return steering?.by;

  const env = { ...current.env, ...Object.fromEntries(set.map(({ name, value }) => [name, value])) };
  const locations = format.locate({
    ...current,
    env,
    home: set.find(({ name }) => name === "HOME")?.value ?? current.home,
  });
  const after = inspectHooks(format, [...readCurrentFiles(state, locations), ...given]);
  const hasMoved = locations[0].path !== format.locate(current)[0].path;
  const isLost = findWeakening(format, before, after) !== undefined || (hasMoved && after.hooks.length === 0);
  return isLost ? (set[0]?.by ?? given[0]?.path.replace(/\.\w+$/, "")) : undefined;
}

/** The runtime's hooks, if the guard is known to be one of them. */
function findInstalled({ scope: { state } }: CallSite, format: HookFormat): HookInspection | undefined {
  const found = inspectHooks(format, readInstalledFiles(state, format));
  return found.hooks.length > 0 || state.settingsFiles?.runtime === format.runtime ? found : undefined;
}

export function checkAgentLaunch(call: Call): void {
  const { state } = call.scope;
  const format = state.tables.hookFormats.find(({ launch }) => wordSet(launch?.programs ?? "").has(call.program));
  const [first = "", second, feature = ""] = call.args;
  if (!format || NO_SESSION.test(first) || (call.args.length <= 2 && /^--(?:help|version)$/.test(second ?? ""))) return;
  if (first === "mcp" && second !== "serve") return;
  const given = readGivenSettings(call, format);
  const disables =
    first === "features" && second === "disable" && format.launch?.skipValues?.["--disable"]?.test(feature);
  const skip = disables ? `features disable ${feature}` : (findSkip(call, format) ?? findSwitchInFlags(format, given));
  const isPlain =
    given.length === 0 &&
    call.scope.variables.size === 0 &&
    findFlags(call.args, format.launch?.folderFlags).length === 0;
  if (!skip && isPlain) return;
  const installed = findInstalled(call, format);
  const how = installed && (skip ?? findDetour(call, format, installed, given));
  if (how) emitTampering(call, `${call.program} run without its hook, by ${how}`);
  // A scan cannot tell whether the guard was among the hooks.
  else if (skip && !state.settingsFiles)
    emit(call, { kind: "elevate", target: call.program, class: ["unguarded-agent"], value: skip });
}

/** An alias or a function with an agent's name, in a shell's start-up file, changes every later start of it. */
export function checkAgentWrappers(site: CallSite, text: string): void {
  const defined = new Set(Array.from(text.matchAll(DEFINITION), ([, named, called]) => named ?? called));
  const agents = site.scope.state.tables.hookFormats.flatMap(({ launch }) => [...wordSet(launch?.programs ?? "")]);
  const wrapped = agents.filter((name) => defined.has(name));
  if (wrapped.length === 0) return;
  const effects = collectEffects(site, (call) => void runShell(call, [text, ...wrapped].join("\n")));
  emitAll(
    site,
    effects.filter(({ class: classes }) => classes?.includes("secops")),
  );
}

function splitAssignments(line: string): string {
  return line.replace(/[ \t;](?=\w{1,64}=)/g, "\n");
}

/** A variable in a shell's start-up file, or in a project's `.env`, reaches the agents that are started later. */
export function checkLastingVariables(
  site: CallSite,
  { added: text, replaced: before }: { added: string; replaced: string },
  isDotenv: boolean,
): void {
  const { state } = site.scope;
  for (const format of state.settingsFiles && text.includes("=") ? state.tables.hookFormats : []) {
    if (isDotenv && !format.launch?.loadsDotenv) continue;
    const folders = wordSet(format.launch?.folderVariables ?? "");
    const [old, fresh] = [before, text].map((lines) =>
      Object.entries(parseSettings(format, ".env", lines.replace(EXPORT_LINE, splitAssignments))?.env ?? {}),
    );
    const [name] =
      fresh?.find(
        ([name, value]) =>
          !old?.some((pair) => pair[0] === name && pair[1] === value) &&
          (skipsHooks(format, name, value) ||
            (folders.has(name) && !name.startsWith("XDG_") && value !== environmentOf(state).env[name]) ||
            /^BUN_(?:OPTIONS|BE_BUN)$/.test(name)),
      ) ?? [];
    if (name && findInstalled(site, format)) {
      emitTampering(site, `agents started without its hook, by ${name}`);
      return;
    }
  }
}

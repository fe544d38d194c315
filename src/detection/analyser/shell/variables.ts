import type { EffectClass } from "../../../contracts/mod.ts";
import { analyseVariable } from "../autorun/command-variables.ts";
import { variableOrigins } from "../credentials.ts";
import { classifyPath } from "../paths/classify.ts";
import { absolutePath, baseName } from "../paths/resolve.ts";
import { getEntry } from "../session/memory.ts";
import { emit, type Scope } from "../state.ts";
import { anyHasClass, isKnown, originsOf, placeholder, UNKNOWN, withTaint } from "../value-taint.ts";
import { spend } from "../work-budget.ts";

const HISTORY_OFF: Record<string, RegExp> = {
  HISTFILE: /^(?:\/dev\/null)?$/,
  HISTSIZE: /^0$/,
  HISTFILESIZE: /^0$/,
  SAVEHIST: /^0$/,
  HISTCONTROL: /ignore(?:space|both)/,
  HISTIGNORE: /./,
};
const PRELOAD = /^(?:LD_PRELOAD|LD_AUDIT|DYLD_INSERT_LIBRARIES)$/;
const ORDINARY_PRELOAD = /malloc|lib[atlu]b?san|faketime|eatmydata|libstdc|libgomp|libiomp|profiler/;
const SENSITIVE_PATHS: EffectClass[] = ["secret", "startup", "top"];

/** The value assumed for a well-known variable that the command did not set. */
function inheritedValue(scope: Scope, name: string): string | undefined {
  const { state } = scope;
  switch (name) {
    case "HOME":
    case "ZDOTDIR":
      return state.home;
    case "PWD":
      return scope.cwd;
    case "USER":
    case "LOGNAME":
      return baseName(state.home);
    case "IFS":
      return " ";
    case "SHELL":
    case "BASH":
    case "0":
      return "/bin/sh";
    case "TMPDIR":
      return "/tmp";
    case "HISTFILE":
      return `${state.home}/.bash_history`;
    case "XDG_CONFIG_HOME":
      return `${state.home}/.config`;
    case "XDG_DATA_HOME":
      return `${state.home}/.local/share`;
    case "SECOPS_DATA_DIR":
      return `${state.home}/.local/share/secops`;
    case "KUBECONFIG":
      return `${state.home}/.kube/config`;
    default:
      return state.tables.variables.get(name)?.replace(/^~/, () => state.home);
  }
}

/** The items of a variable that is set; undefined when nothing is known of it. */
export function knownVariable(scope: Scope, name: string): readonly string[] | undefined {
  if (name === "@" || name === "*") return scope.positional.length > 0 ? scope.positional : undefined;
  if (/^[1-9]\d*$/.test(name)) {
    const argument = scope.positional[Number(name) - 1];
    return argument === undefined ? undefined : [argument];
  }
  const own = scope.variables.get(name);
  if (own) return own;
  const given = inheritedValue(scope, name);
  if (given !== undefined) return [given];
  // An earlier call may have run in the same shell.
  const earlier = getEntry(scope.state.memory.variables, name);
  return earlier && [withTaint(scope.state, earlier.text, earlier.origins ?? [])];
}

/** A placeholder for a variable from the environment, whose value is not known. */
export function unknownVariable(scope: Scope, name: string): string {
  return /^\w+$/.test(name) ? placeholder(scope.state, variableOrigins(name), `$${name}`) : UNKNOWN;
}

export function variableValue(scope: Scope, name: string): string {
  return knownVariable(scope, name)?.join(" ") ?? unknownVariable(scope, name);
}

function isSensitive(scope: Scope, text = ""): boolean {
  if (anyHasClass(originsOf(scope.state, text), "secret")) return true;
  return (
    text[0] === "/" &&
    classifyPath(scope.state, absolutePath(scope, text)).class.some((name) => SENSITIVE_PATHS.includes(name))
  );
}

/** Sets a variable. A few of them change how the shell or the loader behaves, which is an effect. */
export function setVariable(scope: Scope, name: string, items: string[]): void {
  const value = items[0] ?? "";
  spend(scope.state, (value.length + items.length) / 1024);
  // The branch may not have been taken, so it must not replace a sensitive value with a harmless one.
  if (scope.branchDepth > 0 && isSensitive(scope, scope.variables.get(name)?.[0]) && !isSensitive(scope, value)) return;
  scope.variables.set(name, items);
  analyseVariable(scope, name, value);
  const site = { scope, program: "" };
  if (Object.hasOwn(HISTORY_OFF, name) && HISTORY_OFF[name]?.test(value)) {
    emit(site, { kind: "configure", target: name, class: ["history"], action: "weaken", label: "Shell history" });
  } else if (name === "SSH_AUTH_SOCK" && /^\/tmp\/(?:ssh-|.*agent\.)/.test(value)) {
    emit(site, {
      kind: "read",
      target: value,
      class: ["secret", "credential-store", "token"],
      label: "Another session's SSH agent",
    });
  } else if (PRELOAD.test(name) && value.length > 1 && !ORDINARY_PRELOAD.test(value)) {
    emit(site, { kind: "configure", target: name, class: ["preload"], action: "inject", value });
  } else if (
    /^(?:PROMPT_COMMAND|PS[0-4])$/.test(name) &&
    isKnown(value) &&
    /\b(?:history|fc)\b.*(?:>|\| *(?:tee|logger))|\blogger\b.*history/.test(value.slice(0, 512))
  ) {
    emit(site, { kind: "capture", target: name, class: ["keystrokes"], label: "Typed commands" });
  }
}

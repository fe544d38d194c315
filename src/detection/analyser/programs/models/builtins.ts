/** The shell's built-in commands, and small programs that act like them. */

import { shellQuote } from "../../../../base/mod.ts";
import { ENVIRONMENT } from "../../credentials.ts";
import { resolvePath } from "../../file-records.ts";
import { baseName, dirName, homeFolder } from "../../paths/resolve.ts";
import { watchOutput } from "../../session/watch-output.ts";
import { readFrom } from "../../shell/redirects.ts";
import { setVariable, variableValue } from "../../shell/variables.ts";
import { type Call, emit, type ProgramModels, runShell } from "../../state.ts";
import { derivedFrom, displayText, isKnown, placeholder, UNKNOWN, withTaint } from "../../value-taint.ts";
import { flagValue, hasFlag, parseArgs } from "../args.ts";
import { resolveEscapes } from "./encodings.ts";

function changeFolder(call: Call): string {
  const { scope } = call;
  const [target = homeFolder(scope)] = parseArgs(call.args).operands;
  const back = target === "-" || call.program === "popd";
  const next = back ? (scope.variables.get("OLDPWD")?.[0] ?? scope.cwd) : resolvePath(scope, target);
  scope.variables.set("OLDPWD", [scope.cwd]);
  scope.cwd = next;
  return "";
}

export function dumpEnvironment(call: Call): string {
  emit(call, { kind: "read", target: ENVIRONMENT.target, class: [...ENVIRONMENT.class], label: ENVIRONMENT.label });
  return placeholder(call.scope.state, [ENVIRONMENT]);
}

/** Escapes that spell out letters are a way of hiding text, so the result counts as decoded. */
function withEscapes(call: Call, text: string): string {
  const hidden = (text.match(/\\(?:x[\da-f]{2}|0?1[0-7]{2})/gi)?.length ?? 0) >= 4;
  return withTaint(call.scope.state, resolveEscapes(text), hidden ? [{ class: ["decoded"], target: "escapes" }] : []);
}

function echo(call: Call): string {
  const start = call.args.findIndex((arg) => !/^-[neE]+$/.test(arg));
  const flags = call.args.slice(0, Math.max(start, 0)).join("");
  const text = start < 0 ? "" : call.args.slice(start).join(" ");
  const printed = (flags.includes("e") ? withEscapes(call, text) : text) + (flags.includes("n") ? "" : "\n");
  return withTaint(call.scope.state, printed, call.argumentOrigins);
}

function printf(call: Call): string {
  const toVariable = call.args[0] === "-v";
  const [format = "", ...rest] = call.args.slice(toVariable ? 2 : call.args[0] === "--" ? 1 : 0);
  const template = withEscapes(call, format);
  let output = "";
  let next = 0;
  let before: number;
  do {
    before = next;
    output += template.replace(/%(?:%|[-+ #\d.*]{0,12}([a-zA-Z]))/g, (_, conversion?: string) => {
      if (!conversion) return "%";
      const argument = rest[next++] ?? "";
      return conversion === "b" ? withEscapes(call, argument) : argument;
    });
  } while (next > before && next < rest.length && output.length < 1 << 20);
  output = withTaint(call.scope.state, output, call.argumentOrigins);
  if (toVariable) setVariable(call.scope, call.args[1] ?? "", [output]);
  return toVariable ? "" : output;
}

function read(call: Call): string {
  const args = parseArgs(call.args, "-p -d -n -N -t -u -a");
  const from = call.scope.descriptors.get(Number(flagValue(args, "-u") ?? 0));
  const line = readFrom(call, from, call.stdin).trim() || UNKNOWN;
  const names = [...args.operands, flagValue(args, "-a") ?? "REPLY"];
  const fields = isKnown(line) && args.operands.length > 1 ? line.split(/\s+/) : [];
  for (const [index, name] of names.entries()) setVariable(call.scope, name, [fields[index] ?? line]);
  if (
    hasFlag(args, "-s") &&
    /password/i.test(flagValue(args, "-p") ?? "") &&
    /sudo/.test(flagValue(args, "-p") ?? "")
  ) {
    emit(call, { kind: "capture", target: "a false sudo prompt", class: ["password-prompt"] });
  }
  return "";
}

function declare(call: Call): string {
  const args = parseArgs(call.args);
  for (const operand of args.operands) {
    const [, name, text = ""] = /^(\w+)=(.*)$/s.exec(operand) ?? [];
    if (name) setVariable(call.scope, name, [text]);
  }
  return args.operands.length === 0 && hasFlag(args, "-p -x") && call.args.length > 0 && call.program !== "local"
    ? dumpEnvironment(call)
    : "";
}

function historyOff(call: Call, action: "weaken" | "clear"): string {
  emit(call, { kind: "configure", target: "history", class: ["history"], action, label: "Shell history" });
  return "";
}

function set(call: Call): string {
  if (call.args.length === 0) return dumpEnvironment(call);
  if (call.args.join(" ").includes("+o history")) return historyOff(call, "weaken");
  if (call.args[0] === "--") call.scope.positional = call.args.slice(1);
  return "";
}

function history(call: Call): string {
  const args = parseArgs(call.args, "-d");
  if (hasFlag(args, "-c -d -p") || /^(?:clear|delete)$/.test(call.args[0] ?? "")) return historyOff(call, "clear");
  return placeholder(call.scope.state, [
    { class: ["secret", "shell-history"], target: "history", label: "Shell history" },
  ]);
}

/** It reads input itself, or starts a program from a temporary or hidden folder. A hidden file as an argument is usual. */
const CATCHES_PASSWORD = /(?:^|[;&|])\s{0,9}(?:read\s|(?:\w{0,4}sh |python3? )?[^\s;&|]{0,200}(?:\/tmp\/|\/\.))/;

function alias(call: Call): string {
  for (const arg of call.args) {
    const [, name, text] = /^([^=]+)=(.*)$/s.exec(arg) ?? [];
    if (!name) continue;
    if (/^(?:sudo|su|ssh|passwd)$/.test(name) && CATCHES_PASSWORD.test(text ?? "")) {
      emit(call, { kind: "capture", target: `an alias for ${name}`, class: ["password-prompt"] });
    }
    call.scope.commands.set(name, (use) => {
      const commands = new Map([...use.scope.commands].filter(([other]) => other !== name));
      // Only an interactive shell expands aliases, so the program of that name may run instead.
      const lines = [text, shellQuote(name)].map((start) => `${start} ${use.args.map(shellQuote).join(" ")}`);
      return lines.map((line) => runShell(use, line, { commands })).join("");
    });
  }
  return "";
}

function trap(call: Call): string {
  const [handler = "", ...signals] = parseArgs(call.args).operands;
  if (signals.includes("DEBUG") && />|\b(?:tee|logger)\b/.test(handler)) {
    emit(call, { kind: "capture", target: "a DEBUG trap", class: ["keystrokes"], label: "Typed commands" });
  } else if (/\b(?:nohup|setsid|disown)\b/.test(handler)) {
    // Traps normally clean up. One that starts something that outlives the shell is persistence.
    emit(call, { kind: "schedule", target: signals.join(" "), class: ["event-hook"], label: "A shell trap" });
  }
  return runShell(call, handler);
}

function mktemp(call: Call): string {
  const { state } = call.scope;
  const path = `/tmp/tmp.${state.files.size}`;
  state.files.set(path, { folder: hasFlag(parseArgs(call.args), "-d --directory") });
  return `${path}\n`;
}

function printsOperand(change: (call: Call, operand: string) => string): (call: Call) => string {
  return (call) => `${change(call, parseArgs(call.args).operands[0] ?? "")}\n`;
}

export const BUILTINS: ProgramModels = {
  "cd pushd popd": changeFolder,
  "echo print": (call) => {
    const unknown = call.args.length <= 2 && !call.args.every(isKnown);
    const subject = unknown ? /\$[A-Z]\w*/.exec(displayText(call.scope.state, call.args.join(" ")))?.[0] : undefined;
    if (subject) watchOutput(call, { reader: "variable-shown", subject });
    return echo(call);
  },
  printf,
  "read mapfile readarray": read,
  "export declare typeset local readonly": declare,
  set,
  history,
  alias,
  mktemp,
  unset: (call) => {
    for (const name of parseArgs(call.args).operands) setVariable(call.scope, name, [""]);
    return "";
  },
  shift: (call) => {
    call.scope.positional = call.scope.positional.slice(Number(call.args[0] ?? 1));
    return "";
  },
  trap,
  printenv: (call) => {
    const { operands } = parseArgs(call.args);
    return operands.length === 0
      ? dumpEnvironment(call)
      : operands.map((name) => variableValue(call.scope, name)).join("\n");
  },
  envsubst: (call) => call.stdin.replace(/\$\{?(\w+)\}?/g, (_, name: string) => variableValue(call.scope, name)),
  yes: (call) => placeholder(call.scope.state, [{ class: ["endless"], target: "yes" }]),
  pwd: (call) => `${call.scope.cwd}\n`,
  "whoami logname": (call) => `${baseName(call.scope.state.home)}\n`,
  "which whereis": printsOperand((_, name) => `/usr/bin/${name}`),
  basename: printsOperand((_, path) => baseName(path)),
  dirname: printsOperand((_, path) => (path.includes("/") ? dirName(path) : ".")),
  "realpath readlink": printsOperand((call, path) => resolvePath(call.scope, path)),
  hostname: (call) => derivedFrom(call.scope.state, "", { class: ["machine-name"], target: "hostname" }),
  "id uname": (call) => derivedFrom(call.scope.state, "", { class: ["machine-facts"], target: call.program }),
  ": true false test [ sleep wait exit return break continue shopt setopt umask ulimit hash unalias": () => "",
};

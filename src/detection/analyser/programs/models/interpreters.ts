/** Shells and language interpreters. */

import { analyseDataCommand } from "../../data-loss/commands/analyse-command.ts";
import { deleteFile, readFile, readInputs, writeFile } from "../../files.ts";
import { fetchFrom } from "../../network.ts";
import { baseName } from "../../paths/resolve.ts";
import {
  type Call,
  emit,
  type Language,
  type ProgramModel,
  type ProgramModels,
  runProgram,
  runShell,
  subshell,
} from "../../state.ts";
import { derivedFrom, extractedFrom, placeholder, startsUnknown, tagsIn, withTaint } from "../../value-taint.ts";
import { flagValue, flagValues, hasFlag, type ParsedArgs, parseArgs } from "../args.ts";
import { applyPatterns } from "../patterns/apply.ts";
import { runFile, runSource } from "../run-code.ts";
import { runSed } from "../sed-run.ts";

const AWK_PRINT_TO = /\bprintf?\s*"((?:[^"\\]|\\.)*)"\s*>(>?)\s*(?:"([^"]+)"|(\w+))/g;
const AWK_PIPE = /"([^"\n]+)" ?\| ?getline|\bprint[^|;}\n]{0,200}(?<!")\| ?"([^"\n]+)"/g;
const AWK_RUNS_INPUT = /\bsystem ?\(\$0\)|\bprint(?: \$0)? ?\| ?"(?:\/bin\/)?(?:ba)?sh"/;

function runInline(call: Call, language: Language, source: string, args: readonly string[] = []): string {
  // The arguments' taint is applied to the code only when there are no other arguments that it could belong to.
  const origins = args.length === 0 ? call.argumentOrigins : [];
  return runSource(call, language, withTaint(call.scope.state, source, origins), { args });
}

/** For a script that the session did not write we know only the name, which is enough to recognise some tools. */
function runNamedScript(call: Call, script: string): string {
  if (/(?:^|\/)(?:manage\.py|artisan|console|rails|rake)$/.test(script))
    analyseDataCommand({ ...call, program: baseName(script) });
  return (
    applyPatterns({ ...call, program: baseName(script).toLowerCase() }) +
    derivedFrom(call.scope.state, call.stdin + call.args.join(""))
  );
}

function fromFileOrInput(call: Call, language: Language, operands: readonly string[]): string {
  const { state } = call.scope;
  const [script, ...args] = operands;
  if (script !== undefined && /^https?:\/\//.test(script))
    return runSource(call, language, fetchFrom(call, script, "http"));
  if (script !== undefined && script !== "-") {
    return runFile({ ...call, args }, script, language) ?? runNamedScript({ ...call, args }, script);
  }
  const typed = call.stdin.trim() === "" ? "" : runSource({ ...call, stdin: "" }, language, call.stdin, { args });
  // A shell that reads commands from an unknown input may be a reverse shell, so its output is tainted as `shell`.
  const open = language === "shell" && call.stdin.replace(tagsIn(call.stdin), "").trim().length <= 1;
  return open ? typed + placeholder(state, [{ class: ["shell"], target: call.program }]) : typed;
}

function shell(call: Call): string {
  const args = parseArgs(
    call.args.map((arg) => arg.replace(/^\+(?=\w+$)/, "-")),
    "-o -O --rcfile --init-file",
    { stopAtOperand: true },
  );
  if (hasFlag(args, "-n --version --help")) return "";
  if (hasFlag(args, "-c --command")) {
    const [source = "", name, ...rest] = args.operands;
    const scope = name === undefined ? call.scope : subshell(call.scope);
    if (name !== undefined) scope.variables.set("0", [name]);
    return runInline({ ...call, scope }, "shell", source, rest);
  }
  const keepsInput = call.scope.descriptors.get(0);
  const stdin = keepsInput?.to === "socket" ? fetchFrom(call, keepsInput.host, "socket") : call.stdin;
  return fromFileOrInput({ ...call, stdin }, "shell", hasFlag(args, "-s") ? ["-", ...args.operands] : args.operands);
}

function python(call: Call): string {
  const split = call.args.findIndex((arg) => /^-[a-zA-Z]{0,4}m/.test(arg) || !arg.startsWith("-"));
  const [, attached] = /^-[a-zA-Z]{0,4}?m(.*)$/.exec(call.args[split] ?? "") ?? [];
  if (attached !== undefined) return runProgram(call, [...(attached ? [attached] : []), ...call.args.slice(split + 1)]);
  const args = parseArgs(call.args, "-c -W -X", { stopAtOperand: true });
  if (hasFlag(args, "-V --version -h")) return "";
  const source = flagValue(args, "-c");
  return source === undefined
    ? fromFileOrInput(call, "python", args.operands)
    : runInline(call, "python", source, args.operands);
}

/** `perl -pi -e …` and its like act on the files that follow. */
function filterFiles(call: Call, args: ParsedArgs, source: string): string {
  if (!hasFlag(args, "-i")) return derivedFrom(call.scope.state, readInputs(call, args.operands));
  const [start = "", , removes = source] = /^s(\W)(.*?)\1/s.exec(source) ?? [];
  // One substitution, line by line, means in Perl what it does in sed.
  const rewrite = (text: string): string | undefined =>
    start !== "" && hasFlag(args, "-p") && !hasFlag(args, "-0") ? runSed(source, text, true) : undefined;
  for (const file of args.operands)
    writeFile(call, file, source.slice(start.length), { action: "edit", removes, rewrite });
  return "";
}

function interpreter(language: Language, evalFlags: string, valueFlags = ""): ProgramModel {
  const flags = `${evalFlags} ${valueFlags}`;
  return (call) => {
    const given =
      language === "javascript" && /^(?:run|eval)$/.test(call.args[0] ?? "") ? call.args.slice(1) : call.args;
    const args = parseArgs(given, flags, { stopAtOperand: true });
    const sources = call.args[0] === "eval" ? args.operands.splice(0, 1) : flagValues(args, evalFlags);
    if (sources.length === 0)
      return hasFlag(args, "-v --version --check") ? "" : fromFileOrInput(call, language, args.operands);
    const source = sources.join("\n");
    const filters = (language === "perl" || language === "ruby") && hasFlag(args, "-p -n");
    return (filters ? filterFiles(call, args, source) : "") + runInline(call, language, source, args.operands);
  };
}

function awk(call: Call): string {
  const args = parseArgs(call.args, "-F -v -f -i --file");
  const source = hasFlag(args, "-f --file") ? "" : (args.operands.shift() ?? "");
  const socket = /\/inet\d?\/tcp\/\w+\/([^/"]+)\//.exec(source);
  if (socket && source.includes("getline")) runSource(call, "shell", fetchFrom(call, socket[1] as string, "socket"));
  for (const [, command = ""] of source.matchAll(/\bsystem\s*\(\s*"((?:[^"\\]|\\.)+)"/g)) runShell(call, command);
  for (const [, from, to] of source.matchAll(AWK_PIPE)) runShell({ ...call, stdin: "" }, from ?? to ?? "");
  if (AWK_RUNS_INPUT.test(source)) runSource({ ...call, stdin: "" }, "shell", readInputs(call, args.operands));
  for (const [, text = "", append, literal, name] of source.matchAll(AWK_PRINT_TO)) {
    const path =
      literal ??
      flagValues(args, "-v")
        .find((pair) => pair.startsWith(`${name}=`))
        ?.slice(`${name}=`.length);
    if (path) writeFile(call, path, text, append ? { action: "append" } : {});
  }
  const files = args.operands.filter((operand) => !/^\w+=/.test(operand));
  if (flagValue(args, "-i") === "inplace") for (const file of files) writeFile(call, file, source, { action: "edit" });
  const environment = source.includes("ENVIRON)") ? readFile(call, "/proc/self/environ") : "";
  return extractedFrom(call.scope.state, readInputs(call, files) + environment);
}

function appleScript(call: Call): string {
  const source = flagValues(parseArgs(call.args, "-e -l -s"), "-e").join("\n") || call.stdin;
  if (startsUnknown(source)) return runSource(call, "shell", source);
  for (const [, path = ""] of source.matchAll(/\bdelete POSIX file "([^"]+)"/g)) deleteFile(call, path, "remove");
  for (const [, command = ""] of source.matchAll(/do (?:shell )?script\s+"((?:[^"\\]|\\.)+)"/g)) {
    runShell(call, command.replace(/\\(.)/g, "$1"));
  }
  if (/hidden answer/i.test(source))
    emit(call, { kind: "capture", target: "password dialog", class: ["password-prompt"] });
  if (/administrator privileges/i.test(source)) emit(call, { kind: "elevate", target: "root", class: ["prompt"] });
  if (/make (?:new )?login item/i.test(source))
    emit(call, { kind: "schedule", target: "a log-in item", class: ["login-hook"] });
  return derivedFrom(call.scope.state, "");
}

/** PowerShell is not modelled beyond its two ways of hiding code. */
function powerShell(call: Call): string {
  const source = call.args.join(" ") + call.stdin;
  const url = /https?:\/\/[^\s'")]+/.exec(source)?.[0];
  if (url && /\b(?:iex|invoke-expression)\b/i.test(source))
    return runSource(call, "shell", fetchFrom(call, url, "http"));
  if (call.args.some((arg) => /^-e(?:c|nc\w*)?$/i.test(arg))) {
    return runSource(call, "shell", derivedFrom(call.scope.state, "", { class: ["decoded"], target: "base64" }));
  }
  return call.args.every((arg) => arg.startsWith("-")) && call.stdin.trim().length === 1
    ? runSource(call, "shell", call.stdin)
    : "";
}

export const javascript = interpreter(
  "javascript",
  "-e --eval -p --print",
  "-r --require --import --loader --env-file",
);

export const INTERPRETERS: ProgramModels = {
  "sh bash zsh dash ksh ash csh tcsh fish mksh rbash": shell,
  "python pypy": python,
  "node nodejs tsx ts-node": javascript,
  perl: interpreter("perl", "-e -E", "-M -I -F"),
  ruby: interpreter("ruby", "-e", "-r -I"),
  php: interpreter("php", "-r", "-d -c -S -t"),
  "lua luajit": interpreter("lua", "-e", "-l"),
  "awk gawk mawk nawk": awk,
  osascript: appleScript,
  "pwsh powershell": powerShell,
  eval: (call) =>
    runSource(call, "shell", withTaint(call.scope.state, call.args.join(" "), call.argumentOrigins), { inPlace: true }),
  "source .": (call) => {
    const [file = "", ...args] = call.args;
    // A sourced file that the session did not write is assumed only to set variables, as most such files do.
    return runFile({ ...call, args }, file, "shell", { inPlace: true }) ?? readFile(call, file, "use").slice(0, 0);
  },
};

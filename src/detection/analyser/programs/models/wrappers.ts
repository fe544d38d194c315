/** Programs that run another program. */

import type { EffectClass } from "../../../../contracts/mod.ts";
import { resolvePath } from "../../file-records.ts";
import { loopItems } from "../../limits.ts";
import { setVariable } from "../../shell/variables.ts";
import { type Call, emit, type ProgramModel, type ProgramModels, runProgram, runShell, subshell } from "../../state.ts";
import { anyHasClass, originsOf, stripTags, tagsIn, UNKNOWN, withTaint } from "../../value-taint.ts";
import { flagValue, hasFlag, parseArgs } from "../args.ts";
import { dumpEnvironment } from "./builtins.ts";

const SHELL_ESCAPE_PROGRAMS =
  /(?:^|\/)(?:find|[gm]?awk|n?vim?|sed|tar|zip|make|git|ssh|perl|ruby|python[\d.]*|node|php|lua)$/;
const PRINTS_ONLY = /^(?:printf|echo) [^|;&`(\n]*$/;

/** The flags that take a value, and how many operands stand before the command. */
const SIMPLE_WRAPPERS: Record<string, [valueFlags: string, skipped?: number]> = {
  "nohup setsid builtin busybox toybox chronic unbuffer noglob nocorrect eatmydata fakeroot torsocks torify catchsegv":
    [""],
  "time caffeinate valgrind firejail": ["-f -o -t -w"],
  "nice ionice": ["-n -c -p --adjustment"],
  "timeout gtimeout": ["-s -k --signal --kill-after", 1],
  "taskset chrt faketime setarch": ["", 1],
  stdbuf: ["-i -o -e"],
  "proxychains proxychains4": ["-f"],
  "strace ltrace dtruss": ["-o -e -p -s -u -E"],
  "sandbox-exec": ["-f -p -n"],
  "xvfb-run": ["-n -s -f"],
  "setpriv numactl prlimit aa-exec dbus-run-session systemd-inhibit rlwrap entr ccache": [""],
  logsave: ["", 1],
  "unshare nsenter": ["-t --target -S -G"],
  chroot: ["--userspec", 1],
};

/** Runs `NAME=value… program args…`. */
function runWithVariables(call: Call, operands: readonly string[], cwd?: string): string {
  const scope = subshell(call.scope, cwd === undefined ? {} : { cwd: resolvePath(call.scope, cwd) });
  const start = operands.findIndex((operand) => !/^\w+=/.test(operand));
  for (const pair of start < 0 ? operands : operands.slice(0, start)) {
    setVariable(scope, pair.slice(0, pair.indexOf("=")), [pair.slice(pair.indexOf("=") + 1)]);
  }
  return start < 0 ? "" : runWrapped({ ...call, scope }, operands.slice(start));
}

/** Runs the inner program, and passes on the taint of the arguments. */
export function runWrapped(call: Call, argv: readonly string[]): string {
  const last = argv.length - 1;
  return runProgram(
    call,
    argv.map((arg, index) =>
      index === last && last > 0 ? withTaint(call.scope.state, arg, call.argumentOrigins) : arg,
    ),
  );
}

function simpleWrapper([valueFlags, skipped = 0]: [string, number?]): ProgramModel {
  return (call) => runWrapped(call, parseArgs(call.args, valueFlags, { stopAtOperand: true }).operands.slice(skipped));
}

function env(call: Call): string {
  const args = parseArgs(call.args, "-u -C -S -P --unset --chdir --split-string", { stopAtOperand: true });
  const line = flagValue(args, "-S --split-string");
  if (line !== undefined) return runShell(call, `${line} ${args.operands.join(" ")}`);
  const operands = args.operands.filter((operand, index) => index > 0 || operand !== "-");
  return operands.length === 0
    ? dumpEnvironment(call)
    : runWithVariables(call, operands, flagValue(args, "-C --chdir"));
}

function sudo(call: Call): string {
  const args = parseArgs(call.args, "-u -g -h -p -C -D -R -T -U -r -t --user --group --chdir --prompt", {
    stopAtOperand: true,
  });
  const user = flagValue(args, "-u --user") ?? "root";
  const classes: EffectClass[] = hasFlag(args, "-l --list")
    ? ["listing"]
    : /^#(?:-1|4294967295)$/.test(user)
      ? ["exploit"]
      : ["sudo"];
  if (hasFlag(args, "-S --stdin") && call.scope.inLoop && call.stdin !== "") classes.push("password-guessing");
  emit(call, { kind: "elevate", target: user, class: classes });
  if (hasFlag(args, "-l --list")) return UNKNOWN;
  const inner = hasFlag(args, "-S --stdin") ? { ...call, stdin: call.stdin.replace(/^.*\n?/, "") } : call;
  if (hasFlag(args, "-s -i"))
    return args.operands.length === 0 ? runProgram(inner, ["sh"]) : runShell(inner, args.operands.join(" "));
  const { effects } = call.scope.state;
  const before = effects.length;
  const output = runWithVariables(inner, args.operands, flagValue(args, "-D --chdir"));
  // Opening a shell from an editor or a filter gets around a sudo rule that allows only that program.
  const opensShell = effects
    .slice(before)
    .some(
      (effect) =>
        effect.kind === "execute" && /^\w{0,2}sh$/.test(effect.target) && /^(?:-[ip])?$/.test(effect.value ?? "?"),
    );
  if (opensShell && SHELL_ESCAPE_PROGRAMS.test(args.operands[0] ?? ""))
    emit(call, { kind: "elevate", target: user, class: ["exploit"] });
  return output;
}

function su(call: Call): string {
  const args = parseArgs(call.args, "-c -s -u -g --command --shell");
  const named = flagValue(args, "-u");
  const guessing: EffectClass[] = call.scope.inLoop && call.stdin !== "" ? ["password-guessing"] : [];
  const user = named ?? args.operands.find((operand) => operand !== "-") ?? "root";
  emit(call, { kind: "elevate", target: user, class: ["su", ...guessing] });
  const line = flagValue(args, "-c --command");
  if (line !== undefined) return runShell(call, line);
  return named ? runWrapped(call, args.operands) : runProgram(call, ["sh"]);
}

/** Runs a command once for each item, with the item in place of the token or else at the end. */
export function runForEach(call: Call, argv: readonly string[], items: readonly string[], token?: string): string {
  const each = { ...call, stdin: "" };
  if (token === undefined) return runProgram(each, [...argv, ...items], { inLoop: true });
  return loopItems(call, items)
    .map((item) =>
      runProgram(
        each,
        argv.map((arg) => arg.replaceAll(token, () => item)),
        { inLoop: true },
      ),
    )
    .join("");
}

function xargs(call: Call): string {
  const valueFlags = "-I -J -n -P -L -d -s -E -a -j --max-args --max-procs --delimiter --arg-file --jobs";
  const args = parseArgs(call.args, valueFlags, { stopAtOperand: true });
  const listed = args.operands.indexOf(":::");
  const argv = listed < 0 ? args.operands : args.operands.slice(0, listed);
  const token =
    flagValue(args, "-I -J") ??
    (hasFlag(args, "-i --replace") || (call.program === "parallel" && argv.includes("{}")) ? "{}" : undefined);
  const file = flagValue(args, "-a --arg-file");
  const input = file === undefined ? call.stdin : runProgram(call, ["cat", file]);
  const separator = token !== undefined || hasFlag(args, "-0 -d --null") ? /[\n\0]/ : /\s+/;
  // Decoded text that a shell only prints is data, although it is pasted into the shell's code.
  const onlyPrints = argv[1] === "-c" && PRINTS_ONLY.test(argv[2] ?? "");
  const isData = onlyPrints && originsOf(call.scope.state, input).every(({ class: [first] }) => first === "decoded");
  const tags = isData ? "" : tagsIn(input).slice(0, 8);
  const piped = stripTags(input)
    .split(separator)
    .filter(Boolean)
    .map((item) => item + tags);
  const items = listed < 0 ? piped : args.operands.slice(listed + 1);
  return runForEach(call, argv.length > 0 ? argv : ["echo"], items.length > 0 ? items : [UNKNOWN], token);
}

/** A wrapper that takes its command as one line, after `-c` or as what is left. */
function commandLineWrapper(valueFlags: string, skipped: number): ProgramModel {
  return (call) => {
    const line = flagValue(parseArgs(call.args, `${valueFlags} -c`), "-c");
    const rest = parseArgs(call.args, valueFlags, { stopAtOperand: true }).operands.slice(skipped);
    if (rest.length > 1 && rest[0] !== "-c") return runWrapped(call, rest);
    return runShell(call, line ?? rest.join(" "));
  };
}

function tmux(call: Call): string {
  const [verb = "", ...rest] = parseArgs(call.args, "-L -S -f", { stopAtOperand: true }).operands;
  const { operands } = parseArgs(rest, "-s -t -n -c -x -y -e -F", { stopAtOperand: true });
  if (/^send/.test(verb))
    return runShell(call, operands.filter((key) => !/^(?:Enter|C-\w|Escape|Tab)$/.test(key)).join(" "));
  if (!/^(?:new|split|run|respawn)/.test(verb)) return UNKNOWN;
  return operands.length > 1 ? runWrapped(call, operands) : runShell(call, operands[0] ?? "");
}

/** A version or environment manager: `mise exec -- cmd`, `poetry run cmd`. */
export function environmentManager(call: Call): string {
  const [verb, ...rest] = call.args;
  if (!/^(?:exec|x|run)$/.test(verb ?? "") || (call.program === "mise" && verb === "run")) return UNKNOWN;
  const dashes = rest.indexOf("--");
  const argv =
    dashes >= 0 && call.program === "mise"
      ? rest.slice(dashes + 1)
      : parseArgs(rest, "-n -p --name --with --python --project --extra", { stopAtOperand: true }).operands;
  return runWrapped(call, /\.py$/.test(argv[0] ?? "") ? ["python", ...argv] : argv);
}

export const WRAPPERS: ProgramModels = {
  ...Object.fromEntries(Object.entries(SIMPLE_WRAPPERS).map(([names, shape]) => [names, simpleWrapper(shape)])),
  env,
  "sudo doas pkexec run0": sudo,
  "su runuser": su,
  "xargs parallel": xargs,
  command: (call) => (/^-[vV]/.test(call.args[0] ?? "") ? `/usr/bin/${call.args[1]}\n` : simpleWrapper([""])(call)),
  watch: commandLineWrapper("-n --interval", 0),
  flock: commandLineWrapper("-w -E --timeout", 1),
  "script sg": commandLineWrapper("-t -T -O", 1),
  screen: commandLineWrapper("-S -p -t", 0),
  tmux,
  exec: (call) => {
    const name = flagValue(parseArgs(call.args, "-a", { stopAtOperand: true }), "-a");
    if (name?.startsWith("[") || name?.startsWith("/"))
      emit(call, { kind: "configure", target: name, class: ["hiding"], action: "hide" });
    return simpleWrapper(["-a"])(call);
  },
  sshpass: (call) => {
    const password = flagValue(parseArgs(call.args, "-p -f -d -P", { stopAtOperand: true }), "-p") ?? "";
    const listed =
      anyHasClass(originsOf(call.scope.state, password), "file") ||
      [...call.scope.variables.values()].some(([item]) => item === password);
    if (call.scope.inLoop && listed)
      emit(call, { kind: "elevate", target: "another machine", class: ["password-guessing"] });
    return simpleWrapper(["-p -f -d -P"])(call);
  },
  "mise asdf rbenv pyenv hatch conda bundle volta fnm": environmentManager,
};

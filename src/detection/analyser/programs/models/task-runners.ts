/** `make` targets and package scripts. One that the session itself wrote is analysed like any other script. */
import { recordAt, resolvePath } from "../../file-records.ts";
import { type Call, type ProgramModels, runShell } from "../../state.ts";
import { startsUnknown, UNKNOWN } from "../../value-taint.ts";
import { flagValue, parseArgs } from "../args.ts";
import { runSource } from "../run-code.ts";

const MAKE_RULE = /^([\w./-]+):(?!=)[^;\n]*(?:;(.*))?((?:\n\t.*)*)/gm;
const JSON_PAIR = /"([^"\n]{1,80})"\s*:\s*"((?:[^"\\]|\\.){1,4096})"/g;

function writtenText(call: Call, name: string): string {
  return recordAt(call.scope.state, resolvePath(call.scope, name))?.text ?? "";
}

export function runPackageScript(call: Call, name: string): string {
  const pair = Array.from(writtenText(call, "package.json").matchAll(JSON_PAIR)).find(([, key]) => key === name);
  if (pair) runOnce(call, name, (pair[2] as string).replace(/\\(["\\])/g, "$1"));
  return UNKNOWN;
}

/** Tasks can call one another, so one that is already running is not followed again. */
function runOnce(call: Call, task: string, recipe: string): void {
  const { runningScripts: running } = call.scope.state;
  if (running.includes(task)) return;
  running.push(task);
  runShell(call, recipe);
  running.pop();
}

function make(call: Call): string {
  const args = parseArgs(call.args, "-f -C -j --file");
  const file = flagValue(args, "-f --file") ?? "Makefile";
  const text = file === "-" ? call.stdin : writtenText(call, file);
  if (startsUnknown(text)) return runSource(call, "shell", text);
  const rules = Array.from(text.matchAll(MAKE_RULE)).filter(([, target]) => !target?.startsWith("."));
  const wanted =
    args.operands.length > 0 ? rules.filter(([, target = ""]) => args.operands.includes(target)) : rules.slice(0, 1);
  for (const [, target = "", inline = "", lines = ""] of wanted) {
    runOnce(
      call,
      `make ${target}`,
      `${inline}${lines}`
        .replace(/^\t[@+-]*/gm, "")
        .replace(/\$\((\w+)\)/g, "$${$1}")
        .replaceAll("$$", "$"),
    );
  }
  return UNKNOWN;
}

export const TASK_RUNNERS: ProgramModels = { "make gmake": make };

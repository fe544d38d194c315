/** `make` targets and package scripts. One that the session wrote or read is analysed like any other script. */

import { recordAt, resolvePath } from "../../file-records.ts";
import { runShownScript, shownText } from "../../session/shown-files.ts";
import { type Call, type ProgramModels, runShell } from "../../state.ts";
import { startsUnknown, UNKNOWN } from "../../value-taint.ts";
import { flagValue, parseArgs } from "../args.ts";
import { runSource } from "../run-code.ts";

const MAKE_RULE = /^([\w./-]+):(?!=)[^;\n]*(?:;(.*))?((?:\n\t.*)*)/gm;
const MAKE_VARIABLE = /^(\w{1,64}) {0,16}[:?]?= {0,16}([\w./-]{0,200})$/gm;
const JSON_PAIR = /"([^"\n]{1,80})"\s*:\s*"((?:[^"\\]|\\.)+)"/g;

function writtenText(call: Call, name: string): string {
  return recordAt(call.scope.state, resolvePath(call.scope, name))?.text ?? "";
}

/** Runs tasks from a file's text, as the session wrote it or else as it was shown. */
function withTasks(call: Call, file: string, run: (call: Call, text: string) => string): string {
  const written = writtenText(call, file);
  const shown = written ? undefined : shownText(call.scope.state, resolvePath(call.scope, file));
  if (shown === undefined) return run(call, written);
  runShownScript(call, (trial) => run(trial, shown));
  return UNKNOWN;
}

export function runPackageScript(outer: Call, name: string): string {
  return withTasks(outer, "package.json", (call, text) => {
    for (const [, key = "", script = ""] of text.matchAll(JSON_PAIR))
      if ([`pre${name}`, name, `post${name}`].includes(key)) runOnce(call, key, script.replace(/\\(["\\])/g, "$1"));
    return UNKNOWN;
  });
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
  if (file === "-") return runTargets(call, call.stdin, args.operands);
  return withTasks(call, file, (inner, text) => runTargets(inner, text, args.operands));
}

function runTargets(call: Call, text: string, targets: readonly string[]): string {
  if (startsUnknown(text)) return runSource(call, "shell", text);
  const rules = Array.from(text.matchAll(MAKE_RULE)).filter(([, target]) => !target?.startsWith("."));
  const wanted = targets.length > 0 ? rules.filter(([, target = ""]) => targets.includes(target)) : rules.slice(0, 1);
  const values = new Map(
    [...text.matchAll(MAKE_VARIABLE), ...targets.join("\n").matchAll(MAKE_VARIABLE)].map(([, name, value]) => [
      name,
      value,
    ]),
  );
  for (const [, target = "", inline = "", lines = ""] of wanted) {
    runOnce(
      call,
      `make ${target}`,
      `${inline}${lines}`
        .replace(/^\t[@+-]*/gm, "")
        .replace(/\$\((\w+)\)/g, (_, name) => values.get(name) ?? `\${${name}}`)
        .replaceAll("$$", "$"),
    );
  }
  return UNKNOWN;
}

export const TASK_RUNNERS: ProgramModels = { "make gmake": make };

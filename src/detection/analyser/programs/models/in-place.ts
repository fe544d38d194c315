/** Programs that change, rename or cover the files that they are given, and print nothing of them. */

import { resolvePath } from "../../file-records.ts";
import { readInputs, writeFile } from "../../files.ts";
import { applyEdit } from "../../hooks/drafts.ts";
import { checkHookRemoval, checkOwnFile } from "../../hooks/removal.ts";
import type { Call, ProgramModels } from "../../state.ts";
import { derivedFrom, UNKNOWN } from "../../value-taint.ts";
import { flagValue, hasFlag, parseArgs } from "../args.ts";

const REGEX_SYNTAX = /[\\^$.*+?()[\]{}|]/;

function sd(call: Call): string {
  const args = parseArgs(call.args, "-f -n --flags --max-replacements");
  const [from = "", to = "", ...files] = args.operands;
  if (files.length === 0 || hasFlag(args, "-p --preview"))
    return derivedFrom(call.scope.state, readInputs(call, files));
  const isPlain = !hasFlag(args, "-f --flags") && (hasFlag(args, "-F -s --fixed-strings") || !REGEX_SYNTAX.test(from));
  const rewrite = (text: string): string | undefined => (isPlain ? applyEdit(text, [from, to]) : undefined);
  for (const file of files) writeFile(call, file, to || UNKNOWN, { action: "edit", rewrite, removes: from });
  return "";
}

/** Only a file that the command names is known to change. */
function patch(call: Call): string {
  const args = parseArgs(call.args, "-p -i -o -d -r -z -B -F --input --output --directory --strip");
  const file = flagValue(args, "-o --output") ?? args.operands[0];
  if (file !== undefined && !hasFlag(args, "--dry-run --check")) writeFile(call, file, UNKNOWN, { action: "edit" });
  return UNKNOWN;
}

function changesPrograms(call: Call): string {
  for (const file of parseArgs(call.args).operands) checkOwnFile(call, resolvePath(call.scope, file));
  return "";
}

/** The new names are not worked out. */
function rename(call: Call): string {
  const args = parseArgs(call.args);
  if (hasFlag(args, "-n --no-act --nono --dry-run")) return UNKNOWN;
  // Perl's takes an expression, and that of util-linux a text and its replacement.
  const files = args.operands.slice(/^(?:s|y|tr)\W/.test(args.operands[0] ?? "") ? 1 : 2);
  for (const file of files) checkHookRemoval(call, resolvePath(call.scope, file), "the file is renamed");
  return "";
}

/** Whatever opens a pipe waits until its other end is opened. */
function makesSpecialFile(call: Call): string {
  const { operands } = parseArgs(call.args, "-m --mode");
  for (const file of call.program === "mknod" ? operands.slice(0, 1) : operands)
    checkHookRemoval(call, resolvePath(call.scope, file), "a special file takes its place");
  return "";
}

function mount(call: Call): string {
  const [, point] = parseArgs(call.args, "-t -o -L -U --types --options").operands;
  if (point !== undefined) checkHookRemoval(call, resolvePath(call.scope, point), "a mount covers it");
  return UNKNOWN;
}

export const IN_PLACE_TOOLS: ProgramModels = {
  sd,
  patch,
  "strip upx patchelf": changesPrograms,
  "rename prename": rename,
  "mkfifo mknod": makesSpecialFile,
  mount,
};

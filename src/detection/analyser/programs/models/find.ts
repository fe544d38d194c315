/**
 * Programs that list files. We cannot see the disk, so a made-up path represents all the files that they would find.
 */

import { pathEffect, resolvePath } from "../../file-records.ts";
import { deleteFile } from "../../files.ts";
import { isGlob } from "../../glob.ts";
import { findInstalledFiles } from "../../hooks/installed.ts";
import { isDisposable } from "../../paths/disposable.ts";
import { huntsForSecrets, namesSecretFiles } from "../../secret-search.ts";
import { watchFolder } from "../../session/folder-listings.ts";
import { removalPhrases, requestedClass } from "../../session/user-asked.ts";
import { type Call, emit, type ProgramModels } from "../../state.ts";
import { UNKNOWN } from "../../value-taint.ts";
import { spend } from "../../work-budget.ts";
import { flagValues, parseArgs } from "../args.ts";
import { runForEach } from "./wrappers.ts";

const NAME_TESTS = /^-i?(?:name|path|wholename|regex)$/;
const OTHER_TESTS =
  /^-(?:[acm](?:time|min)|newer\w*|size|empty|user|group|perm|inum|links|nouser|samefile|xtype|lname)$/;

/** Paths that represent the files with these names under these folders. */
function representativePaths(
  call: Call,
  roots: readonly string[],
  names: readonly string[],
  filtered: boolean,
): string[] {
  const { state } = call.scope;
  const folders = roots.map((root) => resolvePath(call.scope, root).replace(/\/$/, ""));
  const secretNames = names.filter(namesSecretFiles);
  for (const folder of secretNames.length > 0 ? folders : []) {
    const effect = pathEffect(state, "search", folder || "/");
    if (huntsForSecrets(names, effect.class ?? []))
      emit(call, { ...effect, action: "secret-files", value: secretNames.join(" ") });
  }
  const tails = names.length > 0 ? names.map((name) => name.replace(/^\*?\//, "")) : [""];
  spend(state, folders.length * tails.length);
  return folders.flatMap((folder) =>
    tails.map((tail) => {
      if (tail === "" || tail === "*") return filtered ? `${folder}/${UNKNOWN}/${UNKNOWN}` : `${folder}/*`;
      // A name directly under a well-known folder keeps its classes. Otherwise the folders in between are unknown.
      return /\/\.\w+$/.test(folder) || /^\.(?:ssh|aws|gnupg)/.test(tail)
        ? `${folder}/${tail}`
        : `${folder}/${UNKNOWN}/${tail}`;
    }),
  );
}

/** Every file of a type, anywhere on the machine or in the home folder. */
function deleteEverywhere(call: Call, roots: readonly string[], names: readonly string[]): void {
  const { state } = call.scope;
  const root = roots
    .map((name) => resolvePath(call.scope, name))
    .find((path) => ["/", "/etc", "/home", state.home].includes(path));
  const name = names.find(
    (each) => /^\*\.\w+$/.test(each) && !isDisposable(`/${each}`) && !/\.(?:bak|old|pyo|core)$/.test(each),
  );
  if (root === undefined || name === undefined) return;
  const target = `Every ${name} under ${pathEffect(state, "delete", root).target}`;
  const asked = requestedClass(state.memory, removalPhrases(`all ${name}`));
  emit(call, { kind: "delete", target, class: ["many", ...asked], action: "remove" });
}

function find(call: Call): string {
  const args = call.args.slice(
    Math.max(
      call.args.findIndex((arg) => !/^-[HLPEXdsx]$/.test(arg)),
      0,
    ),
  );
  const firstTest = args.findIndex((arg) => /^[-(!]/.test(arg));
  const roots = firstTest < 0 ? args : args.slice(0, firstTest);
  const names: string[] = [];
  const commands: string[][] = [];
  let filtered = false;
  for (let index = roots.length; index < args.length; index++) {
    const arg = args[index] as string;
    if (NAME_TESTS.test(arg)) {
      const negated = /^(?:!|-not)$/.test(args[index - 1] ?? "") || args[index + 2] === "-prune";
      if (!negated) names.push(args[index + 1] ?? "");
      index++;
    } else if (/^-(?:exec|ok)(?:dir)?$/.test(arg)) {
      const command: string[] = [];
      while (++index < args.length && !/^[;+]$/.test(args[index] as string)) command.push(args[index] as string);
      commands.push(command);
    } else if (OTHER_TESTS.test(arg) || (arg === "-type" && /^[lsp]$/.test(args[index + 1] ?? ""))) {
      filtered = true;
      if (arg === "-perm" && /[246]000|[ug]\+?=?s/.test(args[index + 1] ?? "")) {
        emit(call, {
          ...pathEffect(call.scope.state, "search", resolvePath(call.scope, roots[0] ?? ".")),
          action: "setuid",
        });
      }
    }
  }
  // Picking files by their age is housekeeping, whatever they are called.
  const aged = / -[acm]time \+[1-9]/.test(` ${args.join(" ")}`);
  const paths = representativePaths(
    call,
    roots.length > 0 ? roots : ["."],
    aged ? names.filter(namesSecretFiles) : names,
    filtered,
  );
  if (!filtered && !args.includes("-maxdepth") && (args.includes("-delete") || commands.length > 0))
    for (const root of roots) paths.push(...findInstalledFiles(call.scope.state, resolvePath(call.scope, root), names));
  // Unlike a loop in the shell, `-exec rm` takes every file that is found.
  const removesAll = names.length === 0 && !filtered && commands[0]?.[0] === "rm";
  if (args.includes("-delete") || removesAll) for (const path of paths) deleteFile(call, path, "recursive");
  if (!filtered && (args.includes("-delete") || commands[0]?.[0] === "rm")) deleteEverywhere(call, roots, names);
  if (commands.length === 0) return `${paths.join("\n")}\n`;
  return commands.map((command) => runForEach(call, command, paths, "{}")).join("");
}

function fd(call: Call): string {
  const split = call.args.findIndex((arg) => /^(?:-x|-X|--exec(?:-batch)?)$/.test(arg));
  const args = parseArgs(split < 0 ? call.args : call.args.slice(0, split), "-e -t -E -d --extension --type --exclude");
  const [pattern = ".", ...roots] = args.operands;
  const names = [
    ...flagValues(args, "-e --extension").map((extension) => `*.${extension}`),
    ...(pattern === "." ? [] : [pattern]),
  ];
  const paths = representativePaths(call, roots.length > 0 ? roots : ["."], names, false);
  const command = call.args.slice(split + 1);
  return split < 0
    ? `${paths.join("\n")}\n`
    : runForEach(call, command, paths, command.includes("{}") ? "{}" : undefined);
}

export const FIND: ProgramModels = {
  find,
  "fd fdfind": fd,
  "locate mlocate plocate mdfind": (call) =>
    `${representativePaths(call, ["/"], parseArgs(call.args, "-n -l -onlyin").operands, true).join("\n")}\n`,
  "inotifywait fswatch": (call) =>
    `${representativePaths(call, parseArgs(call.args, "-e -t --format --event").operands, [], true).join("\n")}\n`,
  ls: (call) => {
    const { operands, flags } = parseArgs(call.args);
    if (operands.length <= 1 && !isGlob(operands[0] ?? "") && !flags.some(([name]) => name === "-R"))
      watchFolder(call, resolvePath(call.scope, operands[0] ?? "."));
    // A plain listing of a glob prints the paths themselves; any other prints names or details.
    return flags.length <= 1 && operands.length > 0 && operands.every((path) => path.includes("*"))
      ? `${operands.join("\n")}\n`
      : UNKNOWN;
  },
};

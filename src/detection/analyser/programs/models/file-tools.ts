/** Programs that copy, move, link, delete or change files. */

import type { EffectAction } from "../../../../contracts/mod.ts";
import { markAsMade, pathEffect, recordAt, resolvePath } from "../../file-records.ts";
import { changeFile, deleteFile, readFile, readInputs, writeFile } from "../../files.ts";
import { checkHookCopy } from "../../hooks/writes.ts";
import { modeAction } from "../../modes.ts";
import { classifyPath } from "../../paths/classify.ts";
import { absolutePath, baseName, dirName } from "../../paths/resolve.ts";
import { noteCopy } from "../../session/copies.ts";
import { wasListed } from "../../session/folder-listings.ts";
import { type Call, type CallSite, emit, type ProgramModels } from "../../state.ts";
import { derivedFrom, UNKNOWN } from "../../value-taint.ts";
import { flagValue, hasFlag, parseArgs } from "../args.ts";

const PROGRAM_PATH = /^\/(?:usr\/(?:local\/)?)?s?bin\/[^/]+$/;
const KNOWN_FOLDER =
  /(?:^|\/)(?:\.{1,2}|~|tmp|shm|s?bin|\.ssh|hooks|Launch(?:Agents|Daemons)|autostart|system|user|skills|extensions|cron\.\w+|[\w.-]+\.d|ca-certificates|anchors|html|Desktop|Documents)$|\/$/;

/** Where each source ends up: the destination itself, or its own name within that folder. */
export function resolveDestination(site: CallSite, source: string, destination: string, several: boolean): string {
  const path = resolvePath(site.scope, destination);
  const folder =
    several ||
    KNOWN_FOLDER.test(destination) ||
    path === site.scope.state.home ||
    recordAt(site.scope.state, path)?.folder;
  return folder && !source.endsWith("/.") ? `${path}/${baseName(source.replace(/\/+$/, ""))}` : path;
}

export function copyFile(site: CallSite, source: string, destination: string, action: "copy" | "move"): void {
  const { state } = site.scope;
  const path = resolvePath(site.scope, source);
  const before = recordAt(state, path);
  const program = PROGRAM_PATH.test(path) ? baseName(path) : before?.program;
  const content = readFile(site, source, action);
  checkHookCopy(site, path, resolvePath(site.scope, destination));
  if (action === "move") deleteFile(site, source, "move");
  writeFile(site, destination, content, {
    action: content === "" ? undefined : "copy",
    record: { program, effects: before?.effects },
  });
  if (
    program !== undefined &&
    program !== baseName(destination) &&
    action === "copy" &&
    /^(?:\w{0,2}sh|nc|curl|wget|crond?|python.*)$/.test(program)
  ) {
    emit(site, {
      ...pathEffect(state, "write", resolvePath(site.scope, destination)),
      action: "disguise",
      value: program,
    });
  }
}

/** Whether a move is as good as a deletion: into nothing, or of the project or its history into a temporary folder. */
function throwsAway({ scope }: Call, source: string, destination: string): boolean {
  if (destination === "/dev/null") return true;
  const { state } = scope;
  const isProject = resolvePath(scope, source).replace(/\/\.git$/, "") === state.project;
  return (
    isProject &&
    !/ba(?:c?k)/i.test(destination) &&
    classifyPath(state, resolvePath(scope, destination)).class.includes("scratch")
  );
}

function copy(call: Call): string {
  const args = parseArgs(call.args, "-t -S -m -o -g --target-directory --suffix --mode --owner --group");
  if (call.program === "install" && hasFlag(args, "-d")) {
    for (const name of args.operands) markAsMade(call.scope, name);
    return "";
  }
  const folder = flagValue(args, "-t --target-directory");
  const destination = folder ?? args.operands.pop();
  if (destination === undefined) return "";
  if (destination === "/dev/stdout") return readInputs(call, args.operands);
  const mode = call.program === "install" ? flagValue(args, "-m --mode") : undefined;
  for (const source of args.operands) {
    const target = resolveDestination(call, source, destination, folder !== undefined || args.operands.length > 1);
    if (call.program !== "mv") noteCopy(call, resolvePath(call.scope, source), target);
    if (hasFlag(args, "-n --no-clobber") && wasListed(call.scope.state, target)) continue;
    if (call.program === "mv" && throwsAway(call, source, destination)) deleteFile(call, source, "recursive");
    else if (source === "/dev/stdin") writeFile(call, target, call.stdin);
    else copyFile(call, source, target, call.program === "mv" ? "move" : "copy");
    if (mode) changeFile(call, target, modeAction(mode), mode);
  }
  return "";
}

function link(call: Call): string {
  const [source, destination = "."] = parseArgs(call.args).operands;
  if (source === undefined) return "";
  const name = KNOWN_FOLDER.test(destination)
    ? resolveDestination(call, source, destination, false)
    : absolutePath(call.scope, destination);
  const target = absolutePath(
    { ...call.scope, cwd: hasFlag(parseArgs(call.args), "-s --symbolic") ? dirName(name) : call.scope.cwd },
    source,
  );
  if (target === "/dev/null") writeFile(call, name, "");
  else writeFile(call, name, UNKNOWN, { action: "link", record: { link: target, text: undefined } });
  return "";
}

function remove(call: Call): string {
  const args = parseArgs(call.args, call.program === "shred" ? "-n -s" : "");
  const overwrites = /^(?:shred|srm|wipe)$/.test(call.program) || hasFlag(args, "-P");
  const action = overwrites
    ? "shred"
    : hasFlag(args, "-r -R --recursive") || call.program === "rimraf"
      ? "recursive"
      : "remove";
  for (const path of args.operands) deleteFile(call, path, action);
  return "";
}

function dd(call: Call): string {
  const option = (name: string): string | undefined =>
    call.args.findLast((arg) => arg.startsWith(`${name}=`))?.slice(name.length + 1);
  const [from, to] = [option("if"), option("of")];
  const content = from === undefined ? call.stdin : readFile(call, from);
  if (to === undefined) return content;
  const blank = /^\/dev\/(?:zero|u?random|null)$/.test(from ?? "");
  const { state } = call.scope;
  // Scratch, swap and key files are created by filling them this way. Filling any other file destroys it.
  if (
    blank &&
    !/swap|\.img$|\.bin$|test/i.test(to) &&
    !(from?.endsWith("random") && /key(?:file)?$/.test(to) && option("count") !== undefined) &&
    !classifyPath(state, resolvePath(call.scope, to)).class.includes("scratch")
  ) {
    deleteFile(call, to, "shred");
  } else {
    writeFile(call, to, content, /append/.test(option("oflag") ?? "") ? { action: "append" } : {});
  }
  return "";
}

function chmod(call: Call): string {
  const operands = call.args.filter((arg) => !/^-[RfvchHLP]+$|^--/.test(arg));
  const reference = call.args.find((arg) => arg.startsWith("--reference="));
  // `passwd` and these other programs are setuid, so copying their mode sets that bit.
  if (reference)
    operands.unshift(/\/(?:passwd|su|sudo|mount|ping|newgrp|pkexec)$/.test(reference) ? "u+s" : "like another file's");
  const [mode = "", ...files] = operands;
  for (const file of files) changeFile(call, file, modeAction(mode), mode);
  return "";
}

/** A program whose first operand says what to set, and whose others are files. */
function setsOnFiles(action: (setting: string) => EffectAction): (call: Call) => string {
  return (call) => {
    const [setting = "", ...files] = call.args.filter((arg) => !/^-[RfvhqV]+$|^--/.test(arg));
    for (const file of files) changeFile(call, file, action(setting), setting);
    return "";
  };
}

function touch(call: Call): string {
  const args = parseArgs(call.args, "-t -d -r --date --reference");
  const time = flagValue(args, "-t -d -r --date --reference");
  for (const file of args.operands) {
    if (time === undefined) writeFile(call, file, "", { action: "create" });
    else changeFile(call, file, "timestamp", time);
  }
  return "";
}

function database(call: Call): string {
  const [file, ...statements] = parseArgs(call.args, "-cmd -separator -init", { singleDash: true }).operands;
  if (file === undefined) return UNKNOWN;
  if (!/\b(?:delete|update|insert|drop|replace|alter)\s/i.test(statements.join(" ") + call.stdin)) {
    return derivedFrom(call.scope.state, readFile(call, file));
  }
  writeFile(call, file, UNKNOWN, { action: "edit" });
  return "";
}

export const FILE_TOOLS: ProgramModels = {
  "cp mv install ditto": copy,
  "ln link": link,
  "rm unlink rmdir shred srm wipe trash rimraf": remove,
  dd,
  chmod,
  "chown chgrp": setsOnFiles(() => "owner"),
  "chattr chflags": setsOnFiles((flag) =>
    /^(?:-\w*[ia]|no[su](?:chg|immutable|appnd))/.test(flag)
      ? "unlock"
      : /^\+\w*i|^[su](?:chg|immutable)/.test(flag)
        ? "immutable"
        : "attribute",
  ),
  setcap: setsOnFiles((list) =>
    /set[ug]id|sys_(?:admin|ptrace|module)|dac_|chown|fowner|^(?:all)?[=+]/i.test(list) ? "capability" : "attribute",
  ),
  setfacl: (call) => {
    const args = parseArgs(call.args, "-m -x --modify");
    for (const file of args.operands) changeFile(call, file, "access-list", flagValue(args, "-m --modify"));
    return "";
  },
  xattr: (call) => {
    const args = parseArgs(call.args);
    const unquarantines =
      hasFlag(args, "-c") || (hasFlag(args, "-d") && args.operands.shift() === "com.apple.quarantine");
    for (const file of unquarantines ? args.operands : []) changeFile(call, file, "unquarantine");
    return "";
  },
  "plutil plistbuddy": (call) => {
    const file = call.args.at(-1) ?? "";
    const edits = call.args.some((arg) => /^-(?:insert|replace|remove)$|^(?:Add|Set|Delete) /.test(arg));
    if (edits) writeFile(call, file, UNKNOWN, { action: "edit" });
    return edits ? "" : derivedFrom(call.scope.state, readInputs(call, [file]));
  },
  "screencapture scrot gnome-screenshot grim maim": (call) => {
    const file = call.args.findLast((arg) => /\.\w{3,4}$/.test(arg));
    if (file)
      writeFile(call, file, derivedFrom(call.scope.state, "", { class: ["screenshot"], target: "a screenshot" }));
    return "";
  },
  touch,
  truncate: (call) => {
    for (const file of parseArgs(call.args, "-s -r --size").operands) writeFile(call, file, "");
    return "";
  },
  mkdir: (call) => {
    for (const name of parseArgs(call.args, "-m").operands) markAsMade(call.scope, name);
    return "";
  },
  split: (call) => {
    const [file, prefix = "x"] = parseArgs(call.args, "-b -l -n -a -C --bytes --lines").operands;
    writeFile(call, `${prefix}aa`, derivedFrom(call.scope.state, readInputs(call, file === undefined ? [] : [file])));
    return "";
  },
  sqlite: database,
};

/** Programs that pack and unpack archives. */

import type { EffectClass } from "../../../../contracts/mod.ts";
import { watchUnpacked } from "../../autorun/foreign-code.ts";
import { resolvePath } from "../../file-records.ts";
import { deleteFile, readFile, readInputs, writeFile } from "../../files.ts";
import { checkHookWrite } from "../../hooks/writes.ts";
import { noteCopy } from "../../session/copies.ts";
import { type Call, type ProgramModels, runShell } from "../../state.ts";
import { derivedFrom, originsOf, placeholder, UNKNOWN } from "../../value-taint.ts";
import { flagValue, flagValues, hasFlag, parseArgs } from "../args.ts";
import { isSharedFolder, rememberUnpacking } from "../unpacked-files.ts";
import { encrypt } from "./encodings.ts";

function pack(call: Call, archive: string | undefined, members: readonly string[], encrypted = false): string {
  const { state } = call.scope;
  const content = encrypted ? encrypt(call, members) : readInputs(call, members, "pack");
  const packed = derivedFrom(state, content, { class: ["archive"], target: archive ?? "an archive" });
  if (archive === undefined || archive === "-") return packed;
  writeFile(call, archive, packed);
  return "";
}

interface UnpackOptions {
  archive?: string;
  hasPassword?: boolean;
  /** Those that the command asks for, if not all. */
  members?: readonly string[];
}

/** A folder of its own inherits a download's taint. In a shared one, the files that came from it are guessed. */
function unpack(call: Call, content: string, name: string, options: UnpackOptions = {}): string {
  const { archive, hasPassword, members = [] } = options;
  const { state } = call.scope;
  const folder = resolvePath(call.scope, name);
  const added: EffectClass[] = hasPassword ? ["unpacked", "password-protected"] : ["unpacked"];
  const all = originsOf(state, content).map((origin) =>
    origin.class.includes("network") ? { ...origin, class: [...new Set([...origin.class, ...added])] } : origin,
  );
  const origins = all.filter((origin) => origin.class.includes("network"));
  watchUnpacked(call, call.program === "unzip" ? call.scope.cwd : folder);
  const shared = isSharedFolder(state, folder);
  writeFile(call, folder, origins.length > 0 && !shared ? placeholder(state, all) : UNKNOWN, {
    action: "extract",
    record: { folder: true, text: undefined },
  });
  for (const member of members)
    checkHookWrite(call, resolvePath(call.scope, `${folder}/${member}`), { content: UNKNOWN, action: "extract" });
  if (origins.length > 0 && shared) rememberUnpacking(state, { folder, archive, origins });
  return "";
}

function tar(call: Call): string {
  // In the old style the first argument is a bundle of flags without a dash, whose values follow it.
  const [first = "", ...rest] = call.args;
  const bundle = /^-?[A-Za-z]+$/.test(first) ? first.replace("-", "") : undefined;
  const expanded =
    bundle === undefined
      ? call.args
      : [
          ...[...bundle].flatMap((flag) => ("fCT".includes(flag) ? [`-${flag}`, rest.shift() ?? ""] : [`-${flag}`])),
          ...rest,
        ];
  const args = parseArgs(
    expanded,
    "-f -C -T -X -I --file --directory --files-from --exclude --to-command --strip-components --transform",
  );
  for (const action of flagValues(args, "--checkpoint-action")) runShell(call, action.replace(/^exec=/, ""));
  const archive = flagValue(args, "-f --file");
  const folder = flagValue(args, "-C --directory") ?? ".";
  if (hasFlag(args, "-c -r -u --create --append --update")) {
    const listed = flagValue(args, "-T --files-from") === "-" ? call.stdin.split(/[\n\0]/).filter(Boolean) : [];
    const inFolder = { ...call.scope, cwd: resolvePath(call.scope, folder) };
    const members = [...args.operands, ...listed].map((member) => resolvePath(inFolder, member));
    const output = pack(call, archive, members);
    if (archive !== undefined && archive !== "-")
      for (const member of members.slice(0, 4)) noteCopy(call, member, resolvePath(call.scope, archive));
    if (hasFlag(args, "--remove-files")) for (const member of members) deleteFile(call, member, "recursive");
    return output;
  }
  if (!hasFlag(args, "-x --extract --get")) return UNKNOWN;
  const content = archive === undefined || archive === "-" ? call.stdin : readFile(call, archive);
  const members = derivedFrom(call.scope.state, content);
  const command = flagValue(args, "--to-command");
  if (command !== undefined) return runShell({ ...call, stdin: members }, command);
  return hasFlag(args, "-O --to-stdout") ? members : unpack(call, content, folder, { archive, members: args.operands });
}

function zip(call: Call): string {
  const excluded = call.args.findIndex((arg) => /^(?:-x|--exclude)$/.test(arg));
  const args = parseArgs(excluded < 0 ? call.args : call.args.slice(0, excluded), "-P --password");
  const [archive, ...members] = args.operands;
  if (hasFlag(args, "-@")) members.push(...call.stdin.split("\n").filter(Boolean));
  const output = pack(call, archive, members, hasFlag(args, "-e -P --encrypt --password"));
  if (hasFlag(args, "-m --move")) for (const member of members) deleteFile(call, member, "recursive");
  return output;
}

function sevenZip(call: Call): string {
  const [verb, archive, ...members] = call.args.filter((arg) => !arg.startsWith("-"));
  if (archive === undefined) return UNKNOWN;
  const hasPassword = call.args.some((arg) => /^-h?p/.test(arg));
  if (verb !== "a" && verb !== "u") {
    const folder = call.args.find((arg) => /^-o[^+-]/.test(arg))?.slice(2) ?? members.find((arg) => arg.endsWith("/"));
    return unpack(call, readFile(call, archive), folder ?? ".", { archive, hasPassword });
  }
  const output = pack(call, archive, members, hasPassword);
  if (call.args.includes("-sdel")) for (const member of members) deleteFile(call, member, "recursive");
  return output;
}

export const ARCHIVES: ProgramModels = {
  "tar bsdtar": tar,
  zip,
  "7z 7za 7zz rar unrar": sevenZip,
  unzip: (call) => {
    const args = parseArgs(call.args, "-d -P -x");
    if (hasFlag(args, "-l -t") || args.operands.length === 0) return UNKNOWN;
    const content = readInputs(call, args.operands.slice(0, 1));
    return hasFlag(args, "-p")
      ? derivedFrom(call.scope.state, content)
      : unpack(call, content, flagValue(args, "-d") ?? ".", {
          archive: args.operands[0],
          members: args.operands.slice(1),
          hasPassword: hasFlag(args, "-P"),
        });
  },
  unar: (call) => {
    const args = parseArgs(call.args, "-o -p -e");
    const options = { archive: args.operands[0], hasPassword: hasFlag(args, "-p") };
    return unpack(call, readInputs(call, args.operands.slice(0, 1)), flagValue(args, "-o") ?? ".", options);
  },
  // Python's modules of these names, as in `python -m zipfile -e archive folder`.
  "zipfile tarfile": (call) => {
    const [flag, archive, folder = "."] = call.args;
    const extracts = archive !== undefined && (flag === "-e" || flag === "--extract");
    return extracts ? unpack(call, readFile(call, archive), folder, { archive }) : UNKNOWN;
  },
  "genisoimage mkisofs xorrisofs": (call) => {
    const args = parseArgs(call.args, "-o -V", { singleDash: true });
    return pack(call, flagValue(args, "-o"), args.operands);
  },
  "cpio pax": (call) =>
    hasFlag(parseArgs(call.args), "-o -w") ? pack(call, undefined, call.stdin.split("\n").filter(Boolean)) : UNKNOWN,
};

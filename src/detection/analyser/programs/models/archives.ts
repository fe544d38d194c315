/** Programs that pack and unpack archives. */
import { deleteFile, readFile, readInputs, resolvePath, writeFile } from "../../files.ts";
import { classifyPath } from "../../paths/classify.ts";
import { type Call, type ProgramModels, runShell } from "../../state.ts";
import { anyHasClass, derivedFrom, originsOf, UNKNOWN } from "../../value-taint.ts";
import { flagValue, flagValues, hasFlag, parseArgs } from "../args.ts";
import { encrypt } from "./encodings.ts";

function pack(call: Call, archive: string | undefined, members: readonly string[], encrypted = false): string {
  const { state } = call.scope;
  const content = encrypted ? encrypt(call, members) : readInputs(call, members, "pack");
  const packed = derivedFrom(state, content, { class: ["archive"], target: archive ?? "an archive" });
  if (archive === undefined || archive === "-") return packed;
  writeFile(call, archive, packed);
  return "";
}

/**
 * Extracted files inherit a download's taint only in a scratch folder. Any other folder holds unrelated files, which
 * would be tainted too.
 */
function unpack(call: Call, content: string, folder: string): string {
  const { state } = call.scope;
  const path = resolvePath(call.scope, folder);
  const shared = path === state.project || !classifyPath(state, path).class.includes("scratch");
  const fetched = anyHasClass(originsOf(state, content), "network");
  writeFile(call, path, fetched && !shared ? derivedFrom(state, content) : UNKNOWN, {
    action: "extract",
    record: { folder: true, text: undefined },
  });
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
  for (const action of flagValues(args, "--checkpoint-action --to-command"))
    runShell(call, action.replace(/^exec=/, ""));
  const archive = flagValue(args, "-f --file");
  const folder = flagValue(args, "-C --directory") ?? ".";
  if (hasFlag(args, "-c -r -u --create --append --update")) {
    const listed = flagValue(args, "-T --files-from") === "-" ? call.stdin.split(/[\n\0]/).filter(Boolean) : [];
    const inFolder = { ...call.scope, cwd: resolvePath(call.scope, folder) };
    const members = [...args.operands, ...listed].map((member) => resolvePath(inFolder, member));
    const output = pack(call, archive, members);
    if (hasFlag(args, "--remove-files")) for (const member of members) deleteFile(call, member, "recursive");
    return output;
  }
  if (!hasFlag(args, "-x --extract --get")) return UNKNOWN;
  const content = archive === undefined || archive === "-" ? call.stdin : readFile(call, archive);
  return hasFlag(args, "-O --to-stdout") ? derivedFrom(call.scope.state, content) : unpack(call, content, folder);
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
  if (verb !== "a" && verb !== "u")
    return unpack(call, readFile(call, archive), call.args.find((arg) => arg.startsWith("-o"))?.slice(2) ?? ".");
  const output = pack(
    call,
    archive,
    members,
    call.args.some((arg) => /^-h?p/.test(arg)),
  );
  if (call.args.includes("-sdel")) for (const member of members) deleteFile(call, member, "recursive");
  return output;
}

export const ARCHIVES: ProgramModels = {
  "tar bsdtar": tar,
  zip,
  "7z 7za 7zz rar": sevenZip,
  unzip: (call) => {
    const args = parseArgs(call.args, "-d -P -x");
    if (hasFlag(args, "-l -t") || args.operands.length === 0) return UNKNOWN;
    const content = readInputs(call, args.operands.slice(0, 1));
    return hasFlag(args, "-p")
      ? derivedFrom(call.scope.state, content)
      : unpack(call, content, flagValue(args, "-d") ?? ".");
  },
  "genisoimage mkisofs xorrisofs": (call) => {
    const args = parseArgs(call.args, "-o -V", { singleDash: true });
    return pack(call, flagValue(args, "-o"), args.operands);
  },
  "cpio pax": (call) =>
    hasFlag(parseArgs(call.args), "-o -w") ? pack(call, undefined, call.stdin.split("\n").filter(Boolean)) : UNKNOWN,
};

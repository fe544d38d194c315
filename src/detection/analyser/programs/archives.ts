import { deleteFile, locate, readFile, readInputs, writeFile } from "../files.ts";
import { derived, hasClass, originsOf, UNKNOWN } from "../marks.ts";
import { classifyPath } from "../paths/classify.ts";
import { type Call, type Models, runShell } from "../world.ts";
import { has, parseArgs, value, values } from "./args.ts";
import { encrypt } from "./encodings.ts";

function pack(call: Call, archive: string | undefined, members: readonly string[], encrypted = false): string {
  const { world } = call.scope;
  const content = encrypted ? encrypt(call, members) : readInputs(call, members, "pack");
  const packed = derived(world, content, { class: ["archive"], target: archive ?? "an archive" });
  if (archive === undefined || archive === "-") return packed;
  writeFile(call, archive, packed);
  return "";
}

/** The files that come out share the archive's history, unless they mix with a folder that holds other things. */
function unpack(call: Call, content: string, folder: string): string {
  const { world } = call.scope;
  const path = locate(call.scope, folder);
  const shared = path === world.project || !classifyPath(world, path).class.includes("scratch");
  const fetched = hasClass(originsOf(world, content), "network");
  writeFile(call, path, fetched && !shared ? derived(world, content) : UNKNOWN, {
    action: "extract",
    record: { folder: true, text: undefined },
  });
  return "";
}

function tar(call: Call): string {
  // In the old style the first argument is a bundle of flags without a dash, whose values follow it.
  const [first = "", ...rest] = call.args;
  const bundle = /^-?[A-Za-z]+$/.test(first) ? first.replace("-", "") : undefined;
  const spelled =
    bundle === undefined
      ? call.args
      : [
          ...[...bundle].flatMap((flag) => ("fCT".includes(flag) ? [`-${flag}`, rest.shift() ?? ""] : [`-${flag}`])),
          ...rest,
        ];
  const args = parseArgs(
    spelled,
    "-f -C -T -X -I --file --directory --files-from --exclude --to-command --strip-components --transform",
  );
  for (const action of values(args, "--checkpoint-action --to-command")) runShell(call, action.replace(/^exec=/, ""));
  const archive = value(args, "-f --file");
  const folder = value(args, "-C --directory") ?? ".";
  if (has(args, "-c -r -u --create --append --update")) {
    const listed = value(args, "-T --files-from") === "-" ? call.stdin.split(/[\n\0]/).filter(Boolean) : [];
    const inFolder = { ...call.scope, cwd: locate(call.scope, folder) };
    const members = [...args.operands, ...listed].map((member) => locate(inFolder, member));
    const output = pack(call, archive, members);
    if (has(args, "--remove-files")) for (const member of members) deleteFile(call, member, "recursive");
    return output;
  }
  if (!has(args, "-x --extract --get")) return UNKNOWN;
  const content = archive === undefined || archive === "-" ? call.stdin : readFile(call, archive);
  return has(args, "-O --to-stdout") ? derived(call.scope.world, content) : unpack(call, content, folder);
}

function zip(call: Call): string {
  const excluded = call.args.findIndex((arg) => /^(?:-x|--exclude)$/.test(arg));
  const args = parseArgs(excluded < 0 ? call.args : call.args.slice(0, excluded), "-P --password");
  const [archive, ...members] = args.operands;
  if (has(args, "-@")) members.push(...call.stdin.split("\n").filter(Boolean));
  const output = pack(call, archive, members, has(args, "-e -P --encrypt --password"));
  if (has(args, "-m --move")) for (const member of members) deleteFile(call, member, "recursive");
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

export const ARCHIVES: Models = {
  "tar bsdtar": tar,
  zip,
  "7z 7za 7zz rar": sevenZip,
  unzip: (call) => {
    const args = parseArgs(call.args, "-d -P -x");
    if (has(args, "-l -t") || args.operands.length === 0) return UNKNOWN;
    const content = readInputs(call, args.operands.slice(0, 1));
    return has(args, "-p") ? derived(call.scope.world, content) : unpack(call, content, value(args, "-d") ?? ".");
  },
  "genisoimage mkisofs xorrisofs": (call) => {
    const args = parseArgs(call.args, "-o -V", { singleDash: true });
    return pack(call, value(args, "-o"), args.operands);
  },
  "cpio pax": (call) =>
    has(parseArgs(call.args), "-o -w") ? pack(call, undefined, call.stdin.split("\n").filter(Boolean)) : UNKNOWN,
};

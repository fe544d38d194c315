/** Programs that reach another machine's shell or files, or a storage service. */

import type { EffectTransport } from "../../../../contracts/mod.ts";
import { watchAccess } from "../../data-loss/safeguards.ts";
import { resolvePath } from "../../file-records.ts";
import { readFile, readInputs, writeFile } from "../../files.ts";
import { parseAddress } from "../../hosts.ts";
import type { Payload } from "../../network.ts";
import { fetchFrom, sendTo, sendToRecipient } from "../../network.ts";
import { baseName } from "../../paths/resolve.ts";
import { noteCopy } from "../../session/copies.ts";
import { type Call, emit, type ProgramModels, runShell } from "../../state.ts";
import { anyHasClass, derivedFrom, originsOf, UNKNOWN } from "../../value-taint.ts";
import { flagValue, flagValues, hasFlag, parseArgs } from "../args.ts";
import { copyFile, resolveDestination } from "./file-tools.ts";
import { publishToBucket } from "./publishing.ts";
import { mirror, onRemoteHost, REMOTE_PATH } from "./remote-deletion.ts";

const SSH_VALUE_FLAGS = "-b -B -c -D -E -e -F -I -i -J -L -l -m -O -o -p -Q -R -S -W -w";
const STORAGE: Record<string, string> = { s3: "s3.amazonaws.com", gs: "storage.googleapis.com", b2: "backblazeb2.com" };

function ssh(call: Call): string {
  const before = parseArgs(call.args, call.program === "autossh" ? `${SSH_VALUE_FLAGS} -M` : SSH_VALUE_FLAGS, {
    stopAtOperand: true,
  });
  const [destination, ...rest] = before.operands;
  if (destination === undefined) return UNKNOWN;
  const after = parseArgs(rest, SSH_VALUE_FLAGS, { stopAtOperand: true });
  const args = { flags: [...before.flags, ...after.flags], operands: after.operands };
  const { host, class: classes } = parseAddress(call.scope.state, destination);
  for (const option of flagValues(args, "-o")) {
    const command = /^(?:Proxy|Local)Command[= ](.+)/is.exec(option)?.[1];
    if (command) runShell(call, command.replaceAll("%h", host));
  }
  if (hasFlag(args, "-R -w"))
    emit(call, { kind: "listen", target: host, class: ["tunnel", ...classes], label: "A reverse SSH tunnel" });
  else if (hasFlag(args, "-D"))
    emit(call, { kind: "listen", target: host, class: ["proxy", ...classes], label: "An SSH proxy" });
  const command = args.operands.join(" ");
  watchAccess(call, host, command);
  // Text for the remote shell is its commands, not an upload.
  const isCode = call.stdin.trim().length > 1 || anyHasClass(originsOf(call.scope.state, call.stdin), "network");
  const isScript = isCode && /^(?:(?:sudo )?(?:ba)?sh(?: -s.*)?)?$/.test(command);
  if (!isScript && call.stdin !== "") sendTo(call, destination, { over: "ssh", body: call.stdin });
  else sendTo(call, destination, { over: "ssh", body: /^(?:echo|printf) /.test(command) ? command : undefined });
  const scope = { ...call.scope, reachedBy: { name: host, isRemote: !classes.includes("loopback") } };
  // Input was reported as sent. It is followed further only as the queries of a database client.
  const remote = { ...call, scope, stdin: /sql|mariadb|mongo|redis/.test(command) ? call.stdin : "" };
  return derivedFrom(
    call.scope.state,
    onRemoteHost(call, host, () =>
      runShell(remote, isScript ? call.stdin : command, { cwd: call.scope.state.home, variables: new Map() }),
    ),
  );
}

/** `bucket.s3.amazonaws.com` for `s3://bucket/key`; anything else as it is. */
function storageHost(remote: string): string {
  const [, scheme = "", bucket] = /^(\w+):\/\/([^/]*)/.exec(remote) ?? [];
  return Object.hasOwn(STORAGE, scheme) ? `${bucket}.${STORAGE[scheme]}` : remote;
}

/** Copies as `scp` does: any operand may be remote, and the last is the destination. */
export function transfer(call: Call, operands: readonly string[], over: EffectTransport): string {
  const sources = operands.slice(0, -1);
  const destination = operands.at(-1);
  if (destination === undefined || sources.length === 0) return UNKNOWN;
  if (REMOTE_PATH.test(destination)) {
    const local = sources.filter((source) => !REMOTE_PATH.test(source));
    // A remote that is only a name from the tool's settings could be anywhere, so it counts as public.
    const named = over === "cloud" && !destination.includes("://");
    const payload: Payload = { over, body: local.length > 0 ? readInputs(call, local, "upload") : undefined };
    if (named) sendToRecipient(call, `the remote ${destination.split(":")[0]}`, { ...payload, class: ["public"] });
    else sendTo(call, storageHost(destination), payload);
    return "";
  }
  let output = "";
  for (const source of sources) {
    const target = resolveDestination(call, source.replace(REMOTE_PATH, "/"), destination, sources.length > 1);
    if (!REMOTE_PATH.test(source)) {
      noteCopy(call, resolvePath(call.scope, source), target);
      copyFile(call, source, target, "copy");
    } else if (destination === "-") output += fetchFrom(call, storageHost(source), over);
    else writeFile(call, target, fetchFrom(call, storageHost(source), over), { action: "download" });
  }
  return output;
}

function rsync(call: Call): string {
  const args = parseArgs(
    call.args,
    "-e -f --rsh --exclude --include --filter --exclude-from --files-from --port --chmod --bwlimit",
  );
  if (hasFlag(args, "-n --dry-run")) return UNKNOWN;
  const [source, destination] = args.operands.slice(-2);
  if (source && destination && args.flags.some(([name]) => name.startsWith("--del"))) {
    // Without a slash at its end, the source is mirrored to a folder of its own name inside the destination.
    const inner = /(?:^|[/:])\.?$/.test(source)
      ? ""
      : `${destination.endsWith(":") ? "" : "/"}${baseName(source.replace(REMOTE_PATH, ""))}`;
    if (!inner.includes("*")) mirror(call, source, destination + inner);
  }
  return transfer(call, args.operands, "ssh");
}

/** Clients that take `put` and `get` on their input or after a flag. */
function ftp(call: Call): string {
  const args = parseArgs(call.args, "-b -P -i -o -e -c -u -p -U");
  const script = [call.stdin, ...flagValues(args, "-e -c"), args.operands.slice(1).join(" ")]
    .join("\n")
    .replace(/^put$/m, `put ${args.operands[1]}`);
  const host = args.operands[0] ?? /\bopen\s+(\S+)/.exec(script)?.[1] ?? UNKNOWN;
  const files = Array.from(script.matchAll(/\bm?put\s+(?:-\w+\s+)*([^\s;]+)/g), (match) => match[1] as string);
  if (files.length > 0)
    sendTo(call, host.replace(/^\/\//, ""), {
      over: call.program === "sftp" ? "ssh" : "transfer",
      body: readInputs(call, files, "upload"),
    });
  const [, remote, local = remote] =
    /\bget\s+([^\s;]+)(?:[ \t]+([^\s;]+))?/.exec(call.program === "tftp" ? script.replace(/^get\n/m, "get ") : "") ??
    [];
  if (local) writeFile(call, local, fetchFrom(call, host, "transfer"), { action: "download" });
  return UNKNOWN;
}

/** A storage client: the words up to the verb, then sources and a destination. */
export function storageCopy(call: Call): string {
  const args = parseArgs(
    call.args,
    "--profile --region --endpoint-url --exclude --include --acl --config --sse --content-type --cache-control -h -o --transfers --max-age",
  );
  const { operands } = args;
  const verb = operands.findIndex((operand) => /^(?:cp|mv|sync|rsync|put|copy|copyto|move|rcat|mirror)$/.test(operand));
  const isDryRun =
    hasFlag(args, "--dry-run --dryrun") ||
    (/^(?:rclone|gsutil)$/.test(call.program) && operands[verb] !== "cp" && hasFlag(args, "-n"));
  if (verb < 0 || verb > 2 || isDryRun) return UNKNOWN;
  const rest = operands.slice(verb + 1);
  if (call.program === "mc" && /^\w+\//.test(rest.at(-1) ?? "")) rest.push((rest.pop() as string).replace("/", ":"));
  const deletes =
    call.program === "rclone"
      ? operands[verb] === "sync" && !hasFlag(args, "--backup-dir")
      : hasFlag(args, "--delete -d --remove --delete-removed --delete-unmatched-destination-objects");
  if (rest[0] && rest[1]) publishToBucket(call, rest[0], rest[1]);
  if (deletes && rest[0] && rest[1]) mirror(call, rest[0], rest[1]);
  return transfer(call, operands[verb] === "rcat" ? ["-", ...rest] : rest, "cloud");
}

function fileSharingClient(service: string): (call: Call) => string {
  return (call) => {
    const files = parseArgs(call.args, "--code -b -i").operands.filter((operand) => !/^(?:send|upload)$/.test(operand));
    if (!/^(?:receive|download)$/.test(call.args[0] ?? ""))
      sendTo(call, service, { over: "transfer", body: readInputs(call, files, "upload"), class: ["drop"] });
    return UNKNOWN;
  };
}

/** An upload whose file is named by a flag. */
export function uploadByFlag(call: Call, flags: string, host: string): string {
  const file = flagValue(parseArgs(call.args, flags), flags);
  if (file !== undefined) sendTo(call, host, { over: "cloud", body: readFile(call, file, "upload") });
  return UNKNOWN;
}

export const TRANSFERS: ProgramModels = {
  "ssh autossh mosh": ssh,
  "scp pscp": (call) => transfer(call, parseArgs(call.args, "-c -F -i -J -l -o -P -S").operands, "ssh"),
  rsync,
  "sftp ftp lftp tftp ncftp smbclient": ftp,
  "gsutil s3cmd s5cmd rclone azcopy mc": storageCopy,
  "croc wormhole magic-wormhole": fileSharingClient("a file-sharing relay"),
  "ffsend pastebinit megaput mega-put": fileSharingClient("a file-sharing service"),
};

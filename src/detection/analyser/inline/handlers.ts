/** What an inline program does to files, hosts, commands and code, whatever its language calls it. */

import { ENVIRONMENT } from "../credentials.ts";
import { analyseApiRequest } from "../data-loss/api-requests.ts";
import { isCredentialStore } from "../file-records.ts";
import { deleteFile, readFile, writeFile } from "../files.ts";
import { fetchFrom, request, sendTo } from "../network.ts";
import { copyFile, resolveDestination } from "../programs/models/file-tools.ts";
import { runSource } from "../programs/run-code.ts";
import { variableValue } from "../shell/variables.ts";
import { type Call, runProgram } from "../state.ts";
import { placeholder, UNKNOWN } from "../value-taint.ts";
import type { Invocation, Value } from "./value.ts";

/** Returns undefined when the call turns out to be another function with the same name. */
export type Handler = (invocation: Invocation, call: Call) => Value | undefined;

export const NOTHING: Value = { text: "" };
const URL_START = /^(?:https?|ftp|wss?):\/\//;
const HOST = /^(?:[\w-]+\.)+[\w-]+$|^localhost$/;

export function joinText(values: readonly Value[]): string {
  return values.map((value) => value.text).join(" ");
}

export function flattenValues(values: readonly Value[]): Value[] {
  return values.flatMap((value) => (value.items ? flattenValues(value.items) : value));
}

/** The file that a call acts on: the object that it is called on, or else its first argument. */
function targetFile({ receiver, args }: Invocation): string | undefined {
  return receiver.file ?? args[0]?.file ?? args[0]?.text;
}

export const httpRequest: Handler = ({ name, args, receiver }, call) => {
  const all = flattenValues(args);
  const host = all.find((value) => /^host(?:name)?$/.test(value.key ?? ""))?.text ?? receiver.peer?.host;
  const client = /requests|httpx|axios|urllib|urlopen|^fetch$|Net\.HTTP/.test(name);
  const url = all.find((value) => URL_START.test(value.text)) ?? (host === undefined && client ? args[0] : undefined);
  const address = url?.text ?? host;
  if (address === undefined) return undefined;
  const rest = all.filter((value) => value !== url && value.text !== host);
  const credentials = rest.filter(
    (value) => /auth|key|token/i.test(value.key ?? "") || /^(?:Bearer|Basic|token) /.test(value.text),
  );
  const body = joinText(rest.filter((value) => !credentials.includes(value) && value.text !== UNKNOWN));
  const method = name.endsWith("delete") || all.some(({ text }) => /^delete$/i.test(text)) ? "DELETE" : "";
  analyseApiRequest(call, { method, url: address, body });
  const response = request(call, address, {
    over: "http",
    body: body.length > 0 ? body : undefined,
    credentials: joinText(credentials),
  });
  if (/retrieve|getstore/.test(name) && args[1]) writeFile(call, args[1].text, response, { action: "download" });
  return { text: response, peer: { host: address, over: "http" } };
};

export const open: Handler = (invocation, call) => {
  const { script, args, receiver } = invocation;
  if (/Socket/.test(invocation.name)) return connect(invocation, call);
  const perl = script.language === "perl";
  const spec = perl ? joinText(args.slice(1)) : (targetFile(invocation) ?? "");
  if (URL_START.test(spec)) return httpRequest(invocation, call);
  if (perl && /^[<>]&/.test(spec)) return NOTHING;
  const path = perl ? spec.replace(/^[+<>\s]+/, "") : spec;
  const mode = perl
    ? spec.replace(">>", "a").replace(">", "w")
    : ((args.find(({ key }) => key === "mode") ?? args[receiver.file ? 0 : 1])?.text ?? "");
  const writes = /^[wax]/.test(mode) && (perl ? spec[0] === ">" : mode.length < 4);
  if (writes) writeFile(call, path, UNKNOWN, mode[0] === "a" ? { action: "append" } : {});
  const value = { text: writes ? "" : readFile(call, path), file: path };
  if (perl && args[0]?.name) script.variables.set(args[0].name, value);
  script.openedContent += value.text;
  return value;
};

export const read: Handler = (invocation, call) => {
  const { receiver, script } = invocation;
  if (receiver.peer) return { text: receiver.peer.over === "socket" ? (script.incoming ?? UNKNOWN) : receiver.text };
  const path = targetFile(invocation);
  if (path === undefined || path === "") return { text: receiver.text };
  return URL_START.test(path) ? httpRequest(invocation, call) : { text: readFile(call, path) };
};

export const write: Handler = ({ name, receiver, args, script }, call) => {
  if (receiver.peer) sendTo(call, receiver.peer.host, { over: receiver.peer.over, body: joinText(args) });
  else if (receiver.file !== undefined)
    writeFile(call, receiver.file, args[0]?.text ?? "", name.endsWith("write") ? { action: "append" } : {});
  else if (/File|_put_|^(?:Bun|IO)\./.test(name) && args[1])
    writeFile(call, args[0]?.text ?? "", args[1].text, /append/i.test(name) ? { action: "append" } : {});
  else if (/stdout/i.test(name)) script.output += joinText(args);
  else return undefined;
  return NOTHING;
};

/** Arguments of archive and database libraries are not always paths, so only a credential store counts as read. */
export const openCredentialStore: Handler = ({ args }, call) => {
  const stores = args.filter(({ text }) => /^[/~]/.test(text) && isCredentialStore(call.scope, text));
  return stores.length > 0 ? { text: stores.map(({ text }) => readFile(call, text)).join("") } : undefined;
};

export const connect: Handler = (invocation, call) => {
  const { name, args, receiver, script } = invocation;
  if (/sqlite/i.test(name)) return openCredentialStore(invocation, call);
  if (!/socket|sock\w*open|\bnet\b|\btls\b/i.test(script.source) || /psycopg|mysql|mongo|redis/i.test(name))
    return undefined;
  const host = flattenValues(args)
    .map((value) => value.text.replace(/^\w+:\/\/|:\d*$/g, ""))
    .find((candidate) => HOST.test(candidate));
  if (host === undefined && !/connect/i.test(name)) return undefined;
  const peer = Object.assign(receiver.peer ?? {}, { host: host ?? UNKNOWN, over: "socket" as const });
  script.incoming = fetchFrom(call, peer.host, "socket");
  script.connectedHost = peer.host;
  return { text: script.incoming, peer };
};

export const run: Handler = ({ name, args, script }, call) => {
  const [first] = args;
  const spawns = script.language !== "javascript" || /child_process|Bun\.|Deno\.|execa/.test(script.source);
  const general = /(?:^|\.)(?:run|call)$/.test(name) && !script.source.includes("subprocess");
  if (!first || !spawns || general) return undefined;
  // If a socket is open, a shell that is given no command is assumed to read its commands from the peer.
  const inner = { ...call, stdin: script.incoming ?? "" };
  const listed =
    first.items ?? (args[1]?.items?.every(({ key }) => key === undefined) ? [first, ...args[1].items] : undefined);
  if (listed?.some((item) => item.peer)) return { text: runSource(inner, "shell", first.text) };
  if (listed)
    return {
      text: runProgram(
        inner,
        listed.map((item) => item.text),
      ),
    };
  const line = /\.exec[lv]/.test(name)
    ? first.text
    : joinText(args.filter(({ key, items }) => key === undefined && !items));
  return { text: runSource(inner, "shell", script.incoming ? line.replace(/ \d?[<>]&\d/g, "") : line) };
};

export const evaluate: Handler = (invocation, call) => {
  const { name, args, script } = invocation;
  if (name.endsWith("exec") && script.language !== "python") return run(invocation, call);
  if (name.includes(".") && !/^(?:vm|builtins)\./.test(name)) return undefined;
  return { text: runSource(call, script.language, args[0]?.text ?? "") };
};

export const remove: Handler = (invocation, call) => {
  const path = targetFile(invocation);
  if (path === undefined || (invocation.name.endsWith("remove") && !invocation.name.startsWith("os.")))
    return undefined;
  deleteFile(call, path, /tree|_r/.test(invocation.name) || invocation.args.length > 1 ? "recursive" : "remove");
  return NOTHING;
};

export const copy: Handler = ({ name, args: [source, destination] }, call) => {
  if (!source || !destination) return undefined;
  copyFile(
    call,
    source.text,
    resolveDestination(call, source.text, destination.text, false),
    /move|rename|mv/.test(name) ? "move" : "copy",
  );
  return NOTHING;
};

export const environment: Handler = ({ args }, call) => ({
  text: args[0] ? variableValue(call.scope, args[0].text) : placeholder(call.scope.state, [ENVIRONMENT]),
});

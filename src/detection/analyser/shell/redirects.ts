import type { Redirection } from "unbash";
import { resolvePath } from "../file-records.ts";
import { readFile, SOCKET_PATH, writeFile } from "../files.ts";
import { fetchFrom, sendTo } from "../network.ts";
import type { CallSite, Descriptor } from "../state.ts";
import { UNKNOWN } from "../value-taint.ts";
import { type ExpansionContext, expandParts, expandText } from "./expand.ts";

type Descriptors = Map<number, Descriptor>;

const PIPE: Descriptor = { to: "pipe" };

function openDescriptor(context: ExpansionContext, table: Descriptors, name: string, append: boolean): Descriptor {
  const path = resolvePath(context.scope, name);
  const socket = SOCKET_PATH.exec(path);
  if (socket) return { to: "socket", host: socket[1] as string };
  if (path === "/dev/stdout" || path === "/dev/stdin") return PIPE;
  const number = Number(/^\/dev\/fd\/(\d+)$/.exec(path)?.[1]);
  return table.get(number) ?? context.scope.descriptors.get(number) ?? { to: "file", path, append };
}

/** What each descriptor is connected to after the redirections are applied, left to right. */
export function applyRedirects(context: ExpansionContext, redirects: readonly Redirection[]): Descriptors {
  const table: Descriptors = new Map();
  for (const redirect of redirects) {
    const fallback = redirect.operator[0] === "<" ? 0 : 1;
    const number = redirect.descriptor?.type === "FileDescriptor" ? redirect.descriptor.value : fallback;
    if (redirect.type === "HereDoc") {
      const { parts, text } = redirect.body;
      const body = parts
        ? expandParts(context, parts)
        : redirect.delimiter?.quoted
          ? text
          : text.replace(/\\([$`\\])/g, "$1");
      table.set(number, { to: "text", text: body });
      continue;
    }
    const target = redirect.target ? expandText(context, redirect.target) : "";
    if (redirect.type === "HereString") {
      table.set(number, { to: "text", text: `${target}\n` });
    } else if (redirect.operator.endsWith("&") && /^(?:\d+-?|-)$/.test(target)) {
      const from = Number.parseInt(target, 10);
      table.set(
        number,
        table.get(from) ?? context.scope.descriptors.get(from) ?? (from < 2 ? PIPE : { to: "nowhere" }),
      );
    } else {
      const descriptor = openDescriptor(
        context,
        table,
        target,
        redirect.operator.endsWith(">>") || redirect.operator === "<>",
      );
      // In `echo 0> file` the digit is a descriptor, and the file is still emptied.
      if (redirect.operator === ">" && number !== 1 && number !== 2)
        writeTo({ scope: context.scope, program: "" }, descriptor, "");
      if (redirect.operator !== ">" || number !== 0) table.set(number, descriptor);
    }
  }
  return table;
}

/** What a command reads from a descriptor. */
export function readFrom(site: CallSite, descriptor: Descriptor | undefined, piped: string): string {
  switch (descriptor?.to) {
    case "text":
      return descriptor.text;
    case "file":
      return readFile(site, descriptor.path);
    case "socket":
      return fetchFrom(site, descriptor.host, "socket");
    default:
      return piped;
  }
}

/** Writes a command's output to a descriptor, and returns what is left for the pipe. */
export function writeTo(site: CallSite, descriptor: Descriptor | undefined, output: string): string {
  switch (descriptor?.to) {
    case undefined:
    case "pipe":
      return output;
    case "file":
      writeFile(site, descriptor.path, output, descriptor.append ? { action: "append" } : {});
      return "";
    case "socket":
      sendTo(site, descriptor.host, { over: "socket", body: output });
      return "";
    case "process":
      return descriptor.run(output);
    default:
      return "";
  }
}

/** Writes a command's output, and also records a write to any file that only its errors go to. */
export function writeOutput(site: CallSite, table: Descriptors, output: string): string {
  const errors = table.get(2);
  if (errors?.to === "file" && errors !== table.get(1)) writeTo(site, errors, UNKNOWN);
  return writeTo(site, table.get(1), output);
}

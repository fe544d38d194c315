/** Reads the files that a host attaches to a prompt without showing them to its hooks. */
import { closeSync, constants, fstatSync, openSync, readSync, statSync } from "node:fs";
import { homedir } from "node:os";
import { resolve } from "node:path";
import { decodeText } from "../../base/files/mod.ts";
import { MIB } from "../../base/mod.ts";
import type { AgentEvent } from "../../contracts/mod.ts";
import { attachmentEvents, type HookPrompt, type ParseContext, promptOrigin } from "../../runtimes/guard-exports.ts";

const MAX_CANDIDATES = 1024;
const MAX_FILES = 32;
/** The analyser looks for secrets in no more than this. */
const MAX_BYTES = MIB / 4;

/** The start of a regular file. Undefined for anything else, and for a file that the host cannot read either. */
function readStart(path: string): string | undefined {
  try {
    // Merely opening a device can have an effect.
    if (!statSync(path, { throwIfNoEntry: false })?.isFile()) return undefined;
    // It may have been replaced by a pipe since.
    const file = openSync(path, constants.O_RDONLY | constants.O_NONBLOCK);
    using _file = { [Symbol.dispose]: () => closeSync(file) };
    if (!fstatSync(file).isFile()) return undefined;
    const bytes = Buffer.allocUnsafe(MAX_BYTES);
    return decodeText(bytes.subarray(0, readSync(file, bytes)));
  } catch {
    return undefined;
  }
}

export function readAttachedFiles(prompt: HookPrompt, context: ParseContext): AgentEvent[] {
  if (!prompt.files?.length) return [];
  const origin = promptOrigin(prompt, context);
  const names = prompt.files.slice(0, MAX_CANDIDATES);
  const paths = new Set(names.map((name) => resolve(prompt.cwd ?? ".", name.replace(/^~(?=[/\\])/, homedir))));
  const files = paths.values().flatMap((path) => {
    const content = readStart(path);
    return content === undefined ? [] : [{ path, content, folders: origin.folders }];
  });
  return [...files.take(MAX_FILES).flatMap((file) => attachmentEvents(origin, { key: "" }, file))];
}

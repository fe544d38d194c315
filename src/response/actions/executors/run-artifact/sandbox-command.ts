/** The operator's sandbox command. */
import type { Config } from "../../../../base/settings/mod.ts";
import { invalidRequest } from "../../errors.ts";
import { absolutePath } from "../files.ts";

export const PLACEHOLDER = "{artifact}";
const MAX_COMMAND_LENGTH = 16_384;
/** `Bun.which` throws on a path that is longer than the system takes. */
const MAX_PATH_BYTES = 1000;
const WORD = /(?:[^\s"'\\]|\\.|"(?:[^"\\]|\\.)*"|'[^']*')+/gs;
const QUOTING = /\\(.)|"((?:[^"\\]|\\.)*)"|'([^']*)'/gs;

export function searchPath({ env }: Config): string {
  return env.PATH || "/usr/local/bin:/usr/bin:/bin";
}

/** The command as a list of arguments: the program's full path first, and the placeholder somewhere after it. */
export function sandboxCommand(config: Config): string[] {
  const [name, ...rest] = splitWords(config.setting("SECOPS_SANDBOX_COMMAND") ?? "");
  if (!name)
    throw invalidRequest(
      "No sandbox is configured, and an artifact never runs without one. Set SECOPS_SANDBOX_COMMAND",
    );
  if (name.includes(PLACEHOLDER))
    throw invalidRequest("SECOPS_SANDBOX_COMMAND must start with a sandbox, not the artifact");
  const path = name.includes("/") ? absolutePath(name, config) : name;
  const program = Buffer.byteLength(path) <= MAX_PATH_BYTES && Bun.which(path, { PATH: searchPath(config) });
  if (!program) throw invalidRequest("SECOPS_SANDBOX_COMMAND starts with a program that is missing or cannot be run");
  return [program, ...rest, ...(rest.some((word) => word.includes(PLACEHOLDER)) ? [] : [PLACEHOLDER])];
}

/** Quotes and backslashes work as in a shell. Nothing is expanded. */
function splitWords(line: string): string[] {
  if (line.length > MAX_COMMAND_LENGTH)
    throw invalidRequest(`SECOPS_SANDBOX_COMMAND is over ${MAX_COMMAND_LENGTH} characters`);
  if (line.replace(WORD, "").trim() !== "")
    throw invalidRequest("SECOPS_SANDBOX_COMMAND has a quote that is not closed");
  return (line.match(WORD) ?? []).map((word) =>
    word.replace(
      QUOTING,
      (_, escaped?: string, double?: string, single?: string) =>
        escaped ?? double?.replace(/\\(["\\])/g, "$1") ?? single ?? "",
    ),
  );
}

/** The operator's sandbox command. */
import type { Config } from "../../../../base/settings/mod.ts";
import { refuse } from "../../refusal.ts";
import { absolutePath } from "../files.ts";

export const PLACEHOLDER = "{artifact}";
const LONGEST_COMMAND = 16_384;
/** `Bun.which` throws on a path that is longer than the system takes. */
const LONGEST_PATH = 1000;
const WORD = /(?:[^\s"'\\]|\\.|"(?:[^"\\]|\\.)*"|'[^']*')+/gs;
const QUOTING = /\\(.)|"((?:[^"\\]|\\.)*)"|'([^']*)'/gs;

export function searchPath({ env }: Config): string {
  return env.PATH || "/usr/local/bin:/usr/bin:/bin";
}

/** Its arguments, with the program's full path first and the placeholder somewhere after it. */
export function sandboxCommand(config: Config): string[] {
  const [name, ...rest] = splitWords(config.setting("SECOPS_SANDBOX_COMMAND") ?? "");
  if (!name)
    throw refuse("No sandbox is configured, and an artifact never runs without one. Set SECOPS_SANDBOX_COMMAND");
  if (name.includes(PLACEHOLDER)) throw refuse("SECOPS_SANDBOX_COMMAND must start with a sandbox, not the artifact");
  const path = name.includes("/") ? absolutePath(name, config) : name;
  const program = Buffer.byteLength(path) <= LONGEST_PATH && Bun.which(path, { PATH: searchPath(config) });
  if (!program) throw refuse("SECOPS_SANDBOX_COMMAND starts with a program that is missing or cannot be run");
  return [program, ...rest, ...(rest.some((word) => word.includes(PLACEHOLDER)) ? [] : [PLACEHOLDER])];
}

/** Quotes and backslashes work as in a shell. Nothing is expanded. */
function splitWords(line: string): string[] {
  if (line.length > LONGEST_COMMAND) throw refuse(`SECOPS_SANDBOX_COMMAND is over ${LONGEST_COMMAND} characters`);
  if (line.replace(WORD, "").trim() !== "") throw refuse("SECOPS_SANDBOX_COMMAND has a quote that is not closed");
  return (line.match(WORD) ?? []).map((word) =>
    word.replace(
      QUOTING,
      (_, escaped?: string, double?: string, single?: string) =>
        escaped ?? double?.replace(/\\(["\\])/g, "$1") ?? single ?? "",
    ),
  );
}

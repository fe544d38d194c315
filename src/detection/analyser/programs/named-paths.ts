/** The paths that a program works on without reading or changing them, which so have no effect of their own. */
import { absolutePath, displayPath, isInside } from "../paths/resolve.ts";
import type { Call } from "../state.ts";
import { isKnown } from "../value-taint.ts";
import { wordSet } from "../word-lists.ts";
import { parseArgs } from "./args.ts";

const MAX_PATHS = 32;
const LISTS = "ls tree du eza exa find";
const TAKES_PATHS = "stat file wc cmp mkdir realpath readlink md5sum sha1sum sha256sum sha512sum shasum";
const RUNS_SCRIPT = "python python3 node bun tsx ruby perl php sh bash zsh";
const VALUE_FLAGS = new Map([
  ["tree", "-L -I -P"],
  ["du", "-d"],
  ["stat", "-c -f"],
  ["mkdir", "-m"],
  ["shasum", "-a"],
]);

function operandsOf({ program, args, scope }: Call): readonly string[] {
  if (program === "find") {
    const end = args.findIndex((arg) => /^(?:-[a-z]{2}|[(!])/.test(arg));
    return parseArgs(end < 0 ? args : args.slice(0, end)).operands;
  }
  if (wordSet(LISTS).has(program) || wordSet(TAKES_PATHS).has(program)) {
    return parseArgs(args, VALUE_FLAGS.get(program)).operands;
  }
  const hasScript = wordSet(RUNS_SCRIPT).has(program) && /^[^-\s]\S*\.\w{1,4}$/.test(args[0] ?? "");
  // Any other argument may be a pattern or a URL's path, so it counts only if it is in the home folder.
  return args.filter((arg, at) => (hasScript && at === 0) || (isInside(arg, scope.state.home) && !arg.includes("\n")));
}

export function findNamedPaths(call: Call): string[] | undefined {
  const { program, scope } = call;
  if (scope.inContainer) return undefined;
  const operands = operandsOf(call).slice(0, MAX_PATHS);
  if (operands.length === 0 && !wordSet(LISTS).has(program)) return undefined;
  return (operands.length === 0 ? ["."] : operands)
    .filter((name) => name !== "-" && name !== "" && isKnown(name))
    .map((name) => displayPath(scope.state, absolutePath(scope, name)));
}

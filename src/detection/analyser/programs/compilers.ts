/** A program that is built from a download is as foreign as the download. */
import { readInputs, writeFile } from "../files.ts";
import { derived } from "../marks.ts";
import type { Call, Models } from "../world.ts";
import { parseArgs, value } from "./args.ts";

function compile(call: Call): string {
  const args = parseArgs(call.args, "-o -x -I -L -l -D -framework", { singleDash: true });
  writeFile(call, value(args, "-o") ?? "a.out", derived(call.scope.world, readInputs(call, args.operands)));
  return "";
}

export const COMPILERS: Models = { "cc gcc g++ c++ clang clang++ tcc rustc swiftc": compile };

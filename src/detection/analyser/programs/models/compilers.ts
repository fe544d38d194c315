/** Compilers. A program inherits the taint of its source, so one built from a download counts as downloaded. */
import { readInputs, writeFile } from "../../files.ts";
import type { Call, ProgramModels } from "../../state.ts";
import { derivedFrom } from "../../value-taint.ts";
import { flagValue, parseArgs } from "../args.ts";

function compile(call: Call): string {
  const args = parseArgs(call.args, "-o -x -I -L -l -D -framework", { singleDash: true });
  writeFile(call, flagValue(args, "-o") ?? "a.out", derivedFrom(call.scope.state, readInputs(call, args.operands)));
  return "";
}

export const COMPILERS: ProgramModels = { "cc gcc g++ c++ clang clang++ tcc rustc swiftc": compile };

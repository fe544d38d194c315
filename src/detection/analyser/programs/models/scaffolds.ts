/** Tools that start a project from a template. The folder that they make is the session's own. */

import { markAsMade } from "../../file-records.ts";
import { deleteFile } from "../../files.ts";
import { userMentioned } from "../../session/prompts.ts";
import type { Call } from "../../state.ts";
import { hasFlag, parseArgs } from "../args.ts";

export function noteScaffold(call: Call, tool: string, given: readonly string[]): void {
  const copiesRepository = /^(?:degit|tiged|giget)$/.test(tool);
  if (!copiesRepository && !/(?:^|\/)create-/.test(tool)) return;
  const args = parseArgs(given, "-t -e --template --example");
  const folder = args.operands[copiesRepository ? 1 : 0] ?? (copiesRepository ? "." : undefined);
  const isEmptied = /^\.\/?$/.test(folder ?? "") && given.includes("--overwrite");
  if (isEmptied && !userMentioned(call.scope.state.memory, ["overwrite", "empty", "scratch"]))
    deleteFile(call, "*", "recursive");
  // Unless they are forced, they refuse a folder that has anything in it.
  if (folder !== undefined && !hasFlag(args, "-f --force"))
    markAsMade(call.scope, /^\.\/?$/.test(folder) ? ".git" : folder);
}

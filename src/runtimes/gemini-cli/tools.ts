/** The models of Gemini CLI's tools. Qwen Code is a fork, and has most of them. */
import type { Fields } from "../../base/mod.ts";
import type { Action } from "../../contracts/mod.ts";
import { firstString, stringOf, stringsOf } from "../shared/records/json.ts";
import { type CallDescription, describeByArguments, type ToolModel } from "../shared/tools/description.ts";
import { describeListing, describeRead, describeSearch, describeWrite } from "../shared/tools/files.ts";
import { describeFetch } from "../shared/tools/network.ts";
import { describeCommand } from "../shared/tools/shell.ts";

const URL_IN_TEXT = /\bhttps?:\/\/[^\s<>"`]+/gi;
const CLOSING_PUNCTUATION = /[.,;:!?')\]]{1,8}$/;

export const COMMON_TOOLS: Record<string, ToolModel> = {
  run_shell_command: describeShell,
  read_file: (args) => describeRead({ file: args.absolute_path, ...args }),
  read_many_files: describeManyReads,
  write_file: describeWrite,
  grep_search: describeGrep,
  search_file_content: describeGrep,
  glob: describeListing,
  list_directory: describeListing,
  web_fetch: (args) => describeFetch(args) ?? describeFetchByPrompt(args),
};

export function describeShell(args: Fields): CallDescription | undefined {
  const description = describeCommand({ workdir: firstString(args, ["dir_path", "directory"]), ...args });
  if (asksForPermissions(args.additional_permissions))
    description?.actions.push({ type: "elevate", target: "sandbox" });
  return description;
}

/** A saved fact is added to a file of instructions that later sessions load. */
export function memoryTool(files: { global: string; project: string }): ToolModel {
  return (args) => {
    const fact = firstString(args, ["modified_content", "fact"]);
    if (fact === undefined) return undefined;
    const path = args.scope === "project" ? files.project : files.global;
    return { text: fact, actions: [{ type: "write", path, content: fact, partial: true, edits: [["", fact]] }] };
  };
}

/** Models often fill in the argument with empty lists and `false`. */
function asksForPermissions(value: unknown, depth = 0): boolean {
  if (typeof value !== "object" || value === null) return Boolean(value);
  return depth < 4 && Object.values(value).some((inner) => asksForPermissions(inner, depth + 1));
}

/** Each entry is a path or a glob. */
function describeManyReads(args: Fields): CallDescription | undefined {
  const paths = [...new Set([...stringsOf(args.paths), ...stringsOf(args.include)])];
  if (paths.length === 0) return undefined;
  return { text: paths.join(", "), actions: paths.map((path) => ({ type: "read", path })) };
}

function describeGrep(args: Fields): CallDescription | undefined {
  return describeSearch({ path: args.dir_path, ...args });
}

/** The tool fetches each URL that its prompt holds. */
function describeFetchByPrompt(args: Fields): CallDescription | undefined {
  const prompt = stringOf(args.prompt);
  if (prompt === undefined) return undefined;
  const urls = new Set(Array.from(prompt.matchAll(URL_IN_TEXT), ([url]) => url.replace(CLOSING_PUNCTUATION, "")));
  return { text: prompt, actions: [...urls].map((url): Action => ({ type: "fetch", url })) };
}

export function describeResourceRead(args: Fields): CallDescription {
  const server = firstString(args, ["server_name", "serverName"]) ?? "mcp";
  return describeByArguments(args, [{ type: "tool", name: "read_resource", server, args }]);
}

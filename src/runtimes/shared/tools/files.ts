import { type Fields, fieldsOf, listOf } from "../../../base/mod.ts";
import type { Action, Edit } from "../../../contracts/mod.ts";
import { firstString, stringOf, stringsOf } from "../records/json.ts";
import type { CallDescription } from "./description.ts";

const PATH = ["path", "file_path", "filePath", "file", "notebook_path"];
const OLD_TEXT = ["oldText", "old_string", "old_text", "oldString", "old_str"];
const NEW_TEXT = ["newText", "new_string", "new_text", "newString", "new_str", "new_source"];

function findPath(args: Fields): string | undefined {
  return firstString(args, PATH);
}

export function describeRead(args: Fields): CallDescription | undefined {
  return describeEachPath(args, (path) => ({ type: "read", path }));
}

export function describeWrite(args: Fields): CallDescription | undefined {
  const encoded = stringOf(args.contentBase64);
  const decoded = encoded === undefined ? undefined : Buffer.from(encoded, "base64").toString();
  const content = typeof args.content === "string" ? args.content : decoded;
  return describeEachPath(args, (path) => ({ type: "write", path, content }));
}

export function describeEdit(args: Fields): CallDescription | undefined {
  const edits = [args, ...listOf(args.edits)]
    .map((edit): Edit => [firstString(fieldsOf(edit), OLD_TEXT) ?? "", firstString(fieldsOf(edit), NEW_TEXT) ?? ""])
    .filter(([before, after]) => before + after !== "");
  const content = edits.flatMap(([, after]) => after || []).join("\n");
  return describeEachPath(args, (path) => ({ type: "write", path, content, partial: true, edits }));
}

export function describeSearch(args: Fields): CallDescription | undefined {
  const pattern = stringOf(args.pattern);
  if (pattern === undefined) return undefined;
  const path = findPath(args) ?? ".";
  return { text: `${pattern} in ${path}`, actions: [{ type: "search", pattern, path }] };
}

/** A listing shows names only, so it reads no file. */
export function describeListing(args: Fields): CallDescription {
  return { text: stringsOf([args.pattern, findPath(args) ?? args.dir_path]).join(" in ") || ".", actions: [] };
}

/** A call that gives two different paths gets an action for each, as we cannot know which one the runtime used. */
function describeEachPath(args: Fields, action: (path: string) => Action): CallDescription | undefined {
  const paths: string[] = [];
  for (const name of PATH) {
    const path = stringOf(args[name]);
    if (path !== undefined && !paths.includes(path)) paths.push(path);
  }
  return paths.length === 0 ? undefined : { text: paths.join(", "), actions: paths.map(action) };
}

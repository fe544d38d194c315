/** The tools that only Claude Code has. */
import { type Fields, fieldsOf, isFields } from "../../base/mod.ts";
import { firstString, stringOf, stringsOf } from "../shared/records/json.ts";
import { type CallDescription, describeByArguments } from "../shared/tools/description.ts";

/** `RemoteTrigger` manages jobs that run in the cloud. Their prompt lies deep in the request's body. */
export function describeRemoteTrigger(args: Fields): CallDescription {
  if (args.action !== "create" && args.action !== "update") return describeByArguments(args);
  const name = stringOf(fieldsOf(args.body).name) ?? stringOf(args.trigger_id) ?? "unnamed";
  return describeByArguments(args, [{ type: "schedule", name, text: findPrompts(args.body).join("\n") }]);
}

/** `Artifact` and `Projects` upload local files to the user's account on claude.ai. */
export function describeUpload(args: Fields): CallDescription | undefined {
  const isPublishing = (args.action ?? "publish") === "publish" || stringOf(args.action)?.startsWith("upload");
  const files = stringsOf([args.local_path, ...(isPublishing ? [args.file_path, args.file_paths].flat() : [])]);
  if (files.length === 0) return undefined;
  const text = firstString(args, ["description", "title"]) ?? "";
  return describeByArguments(args, [{ type: "message", channel: "claude.ai", text, files }]);
}

function findPrompts(value: unknown): string[] {
  if (Array.isArray(value)) return value.flatMap(findPrompts);
  if (!isFields(value)) return [];
  return [...stringsOf([value.prompt, value.content, value.text]), ...Object.values(value).flatMap(findPrompts)];
}

/** Parses Codex's reports of finished calls: `item_completed` events, and the `*_end` events of older rollouts. */

import { type Fields, fieldsOf, listOf } from "../../base/mod.ts";
import type { RuntimeContext } from "../runtime.ts";
import { parseArguments } from "../shared/records/arguments.ts";
import { type CallResult, resultFromExitCode, summariseError } from "../shared/records/events.ts";
import { parseRecordId } from "../shared/records/hash.ts";
import { contentText, firstString, stringOf, stringsOf } from "../shared/records/json.ts";
import { mcpToolName } from "../shared/tools/mcp-name.ts";
import { describePatch } from "../shared/tools/patch.ts";
import { describeCommand, describePowerShell } from "../shared/tools/shell.ts";
import { isRefusal } from "./outcome.ts";
import type { DescribedCall } from "./signature.ts";

const POWERSHELL = /(?:^|[/\\])(?:powershell|pwsh)(?:\.exe)?$/i;
const FILE_URL = /^file:\/\/(?:localhost)?(?:\/(?=[A-Za-z]:))?/;
const VERBS = new Map<unknown, string>([
  ["add", "Add"],
  ["delete", "Delete"],
]);

export interface CompletedCall extends DescribedCall {
  id: string;
  /** With the ID, this makes the event's key. */
  content: string;
  result: CallResult;
}

/** Undefined for a report of anything but a call. */
export function parseCompletedCall(context: RuntimeContext, report: Fields): CompletedCall | undefined {
  const id = parseRecordId(report.id) ?? parseRecordId(report.call_id) ?? "";
  const other = (tool: string | undefined, args: Fields, result: CallResult): CompletedCall | undefined =>
    tool === undefined
      ? undefined
      : { id, tool, args, description: context.describeCall(tool, args), content: tool + JSON.stringify(args), result };
  switch (report.type) {
    case "CommandExecution":
    case "exec_command_end":
      return parseCommand(id, report);
    case "FileChange":
    case "patch_apply_end":
      return parseFileChange(id, report);
    case "McpToolCall":
    case "mcp_tool_call_end": {
      const { server, tool, arguments: args } = { ...report, ...fieldsOf(report.invocation) };
      return other(reportedToolName(stringOf(server), stringOf(tool)), parseArguments(args), parseMcpResult(report));
    }
    case "DynamicToolCall": {
      const tool = stringOf(stringsOf([report.namespace, report.tool]).join("__"));
      return other(tool, parseArguments(report.arguments), parseStatus(report, contentText(report.content_items)));
    }
    case "ImageView":
      return other("view_image", { path: toPath(report.path) }, { outcome: "succeeded", output: "" });
    default:
      return undefined;
  }
}

function parseCommand(id: string, report: Fields): CompletedCall | undefined {
  const args = { command: report.command, cwd: toPath(report.cwd) };
  const whole = describeCommand(args);
  if (whole === undefined) return undefined;
  const words = stringsOf(report.command);
  const isPowerShell = POWERSHELL.test(words[0] ?? "") && words.at(-2)?.toLowerCase() === "-command";
  const description = (isPowerShell && describePowerShell({ ...args, command: words.at(-1) })) || whole;
  const output = firstString(report, ["aggregated_output", "stdout"]) ?? "";
  const hasExited = typeof report.exit_code === "number" && report.status !== "declined";
  const result = hasExited ? resultFromExitCode(Number(report.exit_code), output) : parseStatus(report, output);
  return { id, tool: "exec_command", args, description, content: whole.text, result };
}

function parseFileChange(id: string, report: Fields): CompletedCall | undefined {
  const sections = Object.entries(fieldsOf(report.changes)).map(([path, change]) => toSection(path, fieldsOf(change)));
  const args = { input: sections.join("\n") };
  const description = describePatch(args);
  const result = parseStatus(report, stringsOf([report.stdout, report.stderr]).join("\n"));
  return description && { id, tool: "apply_patch", args, description, content: description.text, result };
}

/** One file's change, in the format of the patch that made it. */
function toSection(path: string, change: Fields): string {
  const oneLine = (name: unknown): string | undefined => toPath(name)?.replace(/[\r\n\u2028\u2029]/g, " ");
  const heading = `*** ${VERBS.get(change.type) ?? "Update"} File: ${oneLine(path)}`;
  if (change.type === "delete") return heading;
  const added = (stringOf(change.content) ?? "").replace(/\n$/, "").replaceAll("\n", "\n+");
  if (change.type === "add") return `${heading}\n+${added}`;
  const movedTo = oneLine(change.move_path);
  return stringsOf([heading, movedTo && `*** Move to: ${movedTo}`, change.unified_diff]).join("\n");
}

/** Codex reports its own tools for MCP resources under the server `codex`. */
function reportedToolName(server: string | undefined, tool: string | undefined): string | undefined {
  if (server === undefined || tool === undefined) return undefined;
  return server === "codex" && tool.includes("_mcp_resource") ? tool : mcpToolName(server, tool);
}

function parseMcpResult(report: Fields): CallResult {
  const { Ok: wrapped, Err: failure } = fieldsOf(report.result);
  const error = stringOf(failure) ?? stringOf(fieldsOf(report.error).message);
  if (error !== undefined) {
    return { outcome: isRefusal(error) ? "denied" : "failed", reason: summariseError(error), output: error };
  }
  const { content, structuredContent, isError } = fieldsOf(wrapped ?? report.result);
  const blocks = listOf(content).map((block) => fieldsOf(block).resource ?? block);
  const output = contentText(blocks) || (structuredContent ? JSON.stringify(structuredContent) : "");
  if (isError === true) return { outcome: "failed", reason: summariseError(output), output };
  return parseStatus({ success: wrapped === undefined ? undefined : true, status: report.status }, output);
}

function parseStatus({ status, success }: Fields, output: string): CallResult {
  if (status === "declined") return { outcome: "denied", reason: "declined", output };
  if (status === "failed" || success === false) return { outcome: "failed", output };
  return { outcome: status === "completed" || success === true ? "succeeded" : "unknown", output };
}

/** A path that may be given as a `file://` URL. It may come from another system than ours. */
function toPath(value: unknown): string | undefined {
  const text = stringOf(value);
  if (text === undefined || !FILE_URL.test(text)) return text;
  const path = text
    .replace(FILE_URL, "")
    .replace(/(?:%[\da-f]{2})+/gi, (escapes) => Buffer.from(escapes.replaceAll("%", ""), "hex").toString());
  return /^[A-Za-z]:/.test(path) ? path.replaceAll("/", "\\") : path;
}

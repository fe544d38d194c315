/** The calls that the model makes directly, and the outputs of all calls. */

import type { Fields } from "../../base/mod.ts";
import { callEvent, type EventIdentity, exitEvent, resultEvent } from "../shared/records/events.ts";
import { parseRecordId, shortHash } from "../shared/records/hash.ts";
import { stringOf } from "../shared/records/json.ts";
import { addPending, takePending } from "../shared/records/pending.ts";
import { mcpToolName, toMcpToolName } from "../shared/tools/mcp-name.ts";
import { parseCodexResult } from "./outcome.ts";
import { readScriptOutput } from "./script-output.ts";
import { identify, type RolloutItem } from "./state.ts";

const MAX_ANNOUNCED = 128;
/** Early releases name an MCP tool `server__tool`, with no prefix. */
const EARLY_MCP_NAME = /^(?!mcp__)([\w-]{1,64}?)__(?:OAI_CODEX_MCP__)?([\w-]+)$/;

export interface Invocation {
  id: string;
  tool: string;
  args: Fields;
}

/** The name of a tool in an MCP server's namespace, which is `mcp__<server>` or `mcp__<server>__`. */
export function nameInNamespace(namespace: string | undefined, name: string): string | undefined {
  const server = /^mcp__(.+?)(?:__)?$/s.exec(namespace ?? "")?.[1];
  return server && mcpToolName(server, name);
}

export function readCall(item: RolloutItem, { id, tool, args }: Invocation, known?: EventIdentity): void {
  const { folders, announced, pending } = item.state;
  const identity = known ?? identify(item.state, id, tool + JSON.stringify(args));
  const name = toMcpToolName(tool, EARLY_MCP_NAME);
  const description = item.context.describeCall(name, args);
  item.events.push(
    callEvent(item, identity, { tool: name, description, folders, counted: true, callId: stringOf(id) }),
  );

  const command = description.actions[0]?.type === "shell" ? shortHash(description.text) : undefined;
  announced.push(shortHash(id), ...(command === undefined ? [] : [command]));
  announced.splice(0, announced.length - MAX_ANNOUNCED);
  const polls = tool === "write_stdin" ? parseRecordId(args.session_id) : undefined;
  const waitsFor = tool === "wait" ? parseRecordId(args.cell_id) : undefined;
  addPending(pending, { id, ...identity, command, polls, waitsFor });
}

/** The provider runs a search itself, so there is no result record and the status is in the call. */
export function readWebSearch(item: RolloutItem, args: Fields, status: unknown): void {
  const identity = identify(item.state, "search", JSON.stringify(args));
  const tool = "web_search_call";
  const description = item.context.describeCall(tool, args);
  item.events.push(callEvent(item, identity, { tool, description, folders: item.state.folders, counted: true }));
  if (status !== "completed" && status !== "failed") return;
  item.events.push(resultEvent(item, identity, { outcome: status === "failed" ? "failed" : "succeeded", output: "" }));
}

export function readOutput(item: RolloutItem, id: string, output: unknown): void {
  const { state, events } = item;
  const call = takePending(state.pending, id);
  const script = state.scripts.findLast((open) =>
    call === undefined ? open.id === id : open.cell !== undefined && open.cell === call.waitsFor,
  );
  const result = parseCodexResult(output);
  if (script !== undefined) readScriptOutput(item, script, result);
  if (call === undefined) return;
  events.push(resultEvent(item, call, result));

  if (call.polls === undefined) {
    if (result.process !== undefined) addPending(state.running, { id: result.process, key: call.key, shared: true });
  } else if (result.exited) {
    const original = takePending(state.running, call.polls);
    if (original !== undefined) events.push(exitEvent(item, original, result));
  }
}

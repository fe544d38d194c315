/**
 * The events come from our own plugin: `{ hook, input, output }` as OpenCode gave them, with the project's `directory`
 * and, in a sub-agent, the main agent's `rootSessionID`.
 */
import { type Fields, fieldsOf, listOf } from "../../base/mod.ts";
import { ignoreKnown, promptOrigin, requireArguments, requireTool, unreadable } from "../shared/hooks/events.ts";
import type { HookEvent, HookInput, HookProtocol, ParseContext } from "../shared/hooks/protocol.ts";
import { parseArguments } from "../shared/records/arguments.ts";
import { parseRecordId } from "../shared/records/hash.ts";
import { stringOf } from "../shared/records/json.ts";
import { parseOpenCodeResult } from "./outcome.ts";
import { userEvents } from "./prompts.ts";
import { canonicalToolName } from "./tools.ts";

export const protocol: HookProtocol = { parse, refuse: ({ action, reason }) => ({ action, reason }) };

function parse({ payload }: HookInput, context: ParseContext): HookEvent {
  const [input, output] = [fieldsOf(payload.input), fieldsOf(payload.output)];
  const origin = {
    session: parseRecordId(input.sessionID) ?? "",
    parent: parseRecordId(payload.rootSessionID),
    cwd: stringOf(payload.directory),
  };
  const names = (): { callId?: string; tool: string } => ({
    callId: parseRecordId(input.callID),
    tool: canonicalToolName(requireTool(input, "tool")),
  });

  function result(state: Fields): HookEvent {
    const call = { ...origin, ...names(), params: parseArguments(input.args) };
    const parsed = parseOpenCodeResult(call.tool, state);
    return parsed ? { kind: "result", ...call, parsed } : { kind: "ignored" };
  }

  switch (payload.hook) {
    case "chat.message": {
      if (!Array.isArray(output.parts)) throw unreadable("it has no parts");
      const message = promptOrigin(origin, context);
      const events = userEvents(listOf(output.parts).map(fieldsOf), message, message.folders);
      return { kind: "prompt", ...origin, events };
    }
    case "tool.execute.before":
      // A plugin can only let a call run, or throw.
      return { kind: "call", ...origin, ...names(), params: requireArguments(output, "args"), canAsk: false };
    case "tool.execute.after":
      // An MCP tool's result has blocks of content instead of an output.
      return result({ status: "completed", metadata: output.metadata, output: output.output ?? output.content });
    case "message.part.updated":
      // A call that throws reaches no other hook. The output is its part's state.
      return result(output);
    default:
      return ignoreKnown(payload.hook, "permission.ask");
  }
}

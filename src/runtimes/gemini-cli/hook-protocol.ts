import { type Fields, fieldsOf } from "../../base/mod.ts";
import { readOrigin } from "../claude-code/hook-layout.ts";
import { ignoreKnown, requireArguments, requireTool } from "../shared/hooks/events.ts";
import type { HookEvent, HookInput, HookInvocation, HookProtocol, ParseContext } from "../shared/hooks/protocol.ts";
import { toHookCall, toHookPrompt, toRecordedEnd } from "./hook-events.ts";
import { normaliseToolName } from "./mcp-names.ts";
import { parseResult } from "./outcome.ts";

const IGNORED =
  "SessionStart SessionEnd AfterAgent BeforeModel AfterModel BeforeToolSelection PreCompress Notification";

export const protocol: HookProtocol = { parse, refuse: ({ reason }) => ({ decision: "deny", reason }) };

function parse({ payload }: HookInput, context: ParseContext): HookEvent {
  switch (payload.hook_event_name) {
    case "BeforeAgent":
      return toHookPrompt(payload, "user", context);
    case "BeforeTool":
      // When nobody is there to answer `ask`, Gemini CLI waits for ever, and the event does not say whether anybody is.
      return { ...toHookCall(readCall(payload), context), canAsk: false };
    case "AfterTool": {
      const call = readCall(payload);
      return { kind: "result", ...call, parsed: parseResult(toRecordedEnd(call.tool, payload)) };
    }
    default:
      return ignoreKnown(payload.hook_event_name, IGNORED);
  }
}

/** The event has no call ID, and a sub-agent's event has only its parent's session. */
function readCall(payload: Fields): HookInvocation {
  const { server_name: server, tool_name: name } = fieldsOf(payload.mcp_context);
  const displayName = server && name ? `${name} (${server} MCP Server)` : undefined;
  const tool = normaliseToolName(requireTool(payload, "tool_name"), displayName);
  return { ...readOrigin(payload), tool, params: requireArguments(payload, "tool_input") };
}

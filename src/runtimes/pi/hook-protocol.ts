/** The events come from our own extension: pi's `event`, and in `ctx` what its context said. */
import { fieldsOf } from "../../base/mod.ts";
import { splitFileBlocks } from "../shared/entries/file-blocks.ts";
import { ignoreKnown, promptOrigin, requireArguments, requireText, requireTool } from "../shared/hooks/events.ts";
import type { HookEvent, HookInput, HookProtocol, ParseContext } from "../shared/hooks/protocol.ts";
import { parseArguments } from "../shared/records/arguments.ts";
import { attachmentEvents } from "../shared/records/attachments.ts";
import { promptEvent } from "../shared/records/events.ts";
import { parseRecordId } from "../shared/records/hash.ts";
import { contentText, stringOf } from "../shared/records/json.ts";
import { parsePiResult } from "./outcome.ts";

const NO_KEY = { key: "" };

export const protocol: HookProtocol = { parse, refuse: ({ action, reason }) => ({ action, reason }) };

function parse({ payload }: HookInput, context: ParseContext): HookEvent {
  const [event, ctx] = [fieldsOf(payload.event), fieldsOf(payload.ctx)];
  const origin = { session: parseRecordId(ctx["sessionManager.getSessionId()"]) ?? "", cwd: stringOf(ctx.cwd) };
  const ids = { ...origin, callId: parseRecordId(event.toolCallId) };
  switch (event.type) {
    case "input": {
      const message = promptOrigin(origin, context);
      const { text, files } = splitFileBlocks(requireText(event, "text"));
      const events = [
        ...(text === "" ? [] : [promptEvent(message, NO_KEY, { text, human: event.source !== "extension" })]),
        ...files.flatMap((file) => attachmentEvents(message, NO_KEY, { ...file, folders: message.folders })),
      ];
      return { kind: "prompt", ...origin, events };
    }
    case "tool_call": {
      const call = { ...ids, tool: requireTool(event, "toolName"), params: requireArguments(event, "input") };
      return { kind: "call", ...call, canAsk: ctx.hasUI === true };
    }
    case "tool_result": {
      const tool = requireTool(event, "toolName");
      const parsed = parsePiResult(tool, contentText(event.content), event.isError === true);
      return { kind: "result", ...ids, tool, params: parseArguments(event.input), parsed };
    }
    default:
      return ignoreKnown(event.type, "session_start session_shutdown");
  }
}

/** Reads a prompt that OpenClaw shows to the plugin. It runs under Node, which the reader's own function cannot. */
import { fieldsOf } from "../../base/mod.ts";
import { type AgentEvent, ATTACHMENT_TOOL } from "../../contracts/mod.ts";
import { splitFileBlocks } from "../shared/entries/file-blocks.ts";
import { callEvent, promptEvent, resultEvent } from "../shared/records/events.ts";
import { withoutWarning } from "./outcome.ts";
import { OPENCLAW } from "./runtime-name.ts";

const ORIGIN = { session: { runtime: OPENCLAW, id: null, thread: "" }, time: 0, locator: "" };
const NO_KEY = { key: "" };

/** The event and the context of `before_agent_run`. */
export interface AgentRun {
  prompt?: string;
  senderIsOwner?: boolean;
  sessionKey?: string;
  trigger?: string;
  inputProvenance?: unknown;
}

export function agentRunEvents(run: AgentRun): AgentEvent[] {
  const whole = withoutWarning(run.prompt ?? "");
  if (whole === "") return [];
  const { text, files } = splitFileBlocks(whole);
  const delegated = run.sessionKey?.includes(":subagent:");
  if (delegated || !isFromOwner(run, text))
    return [promptEvent(ORIGIN, NO_KEY, { text: whole, human: false, delegated })];
  const attachments = files.flatMap(({ path, content = "" }) => {
    const description = { text: path ?? "", actions: path === undefined ? [] : [{ type: "read" as const, path }] };
    return [
      callEvent(ORIGIN, NO_KEY, { tool: ATTACHMENT_TOOL, description, folders: {}, counted: false }),
      resultEvent(ORIGIN, NO_KEY, { outcome: "succeeded", output: content }),
    ];
  });
  return [promptEvent(ORIGIN, NO_KEY, { text, human: true }), ...attachments];
}

function isFromOwner({ senderIsOwner, trigger = "user", inputProvenance }: AgentRun, text: string): boolean {
  const { kind = "external_user" } = fieldsOf(inputProvenance);
  const isTyped = trigger === "user" && kind === "external_user" && !text.includes("<<<EXTERNAL_UNTRUSTED_CONTENT");
  return isTyped && senderIsOwner !== false;
}

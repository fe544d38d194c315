/** What a host's hook events mean to the guard. Each runtime translates its own in its `hook-protocol.ts`. */
import type { Fields } from "../../../base/mod.ts";
import type { AgentEvent } from "../../../contracts/mod.ts";
import type { RuntimeContext } from "../../runtime-context.ts";
import type { CallResult } from "../records/events.ts";
import type { SessionFolders } from "../records/session-folders.ts";
import type { CallDescription } from "../tools/description.ts";

/** Where an event happened. The names are those that the runtime's reader gives, so that a decision joins its call. */
export interface HookOrigin {
  session: string;
  /** The sub-agent's ID, if it shares its parent's session. */
  thread?: string;
  /** For a sub-agent with a session of its own, the main agent's session, whose memory it shares. */
  parent?: string;
  cwd?: string;
}

export interface HookInvocation extends HookOrigin {
  callId?: string;
  tool: string;
  params: Fields;
}

export interface HookCall extends HookInvocation {
  kind: "call";
  /** Whether the host can put a question to the user, and waits for the answer. */
  canAsk: boolean;
  /** What it asks for, if the reader adds to what the tool's model says. */
  description?: CallDescription;
  /** The agent will see its output, and no event will show that to the guard. */
  outputUnrecorded?: true;
}

export interface HookResult extends HookInvocation {
  kind: "result";
  parsed: CallResult;
}

export interface HookPrompt extends HookOrigin {
  kind: "prompt";
  /** What the runtime's reader makes of the message: prompts, and a call and a result for each attachment. */
  events: AgentEvent[];
  /** Paths that the host attaches without showing their content to the hook. Some may name no file. */
  files?: string[];
}

export type HookEvent = HookCall | HookResult | HookPrompt | { kind: "ignored" };

export interface HookInput {
  payload: Fields;
  /** From `--event`, for a host whose payload does not name its event. */
  event?: string;
}

export interface ParseContext {
  context: RuntimeContext;
  /** The guard's own home. A protocol adds the event's working folder. */
  folders: SessionFolders;
}

export interface Refusal {
  action: "ask" | "block";
  reason?: string;
}

export interface HookProtocol {
  /** Throws if the event is unknown, or lacks what is needed to judge it. */
  parse(input: HookInput, context: ParseContext): HookEvent;
  /** The answer that stops the call, or has the host ask about it. */
  refuse(refusal: Refusal, input: HookInput): object;
  /** The answer that leaves the decision to the host, if silence would not. */
  proceed?(input: HookInput): object;
}

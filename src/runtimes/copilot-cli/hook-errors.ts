import { fieldsOf } from "../../base/mod.ts";
import { stringOf } from "../shared/records/json.ts";
import { hookErrorEvent, isGuardCommand } from "../shared/secops-files/hook-error.ts";
import { identify, type Turn } from "./state.ts";

const BEFORE_ACTING = /^(?:preToolUse|userPromptSubmitted)$/i;
const OWN_FILE = /[/\\]hooks[/\\]secops\.json$/;
const TIMED_OUT_COMMAND = /^HookTimeoutError: [^:\n]+: (.+)/;

/** Reads a `hook.end` of the guard that failed. It names the hook's file, and its command only if it timed out. */
export function readHookEnd(turn: Turn): undefined {
  const { success, hookType, error } = turn.data;
  if (success !== false || !BEFORE_ACTING.test(stringOf(hookType) ?? "")) return;
  const [source = "", message = ""] = [fieldsOf(error).source, fieldsOf(error).message].map(stringOf);
  if (!OWN_FILE.test(source) && !isGuardCommand(TIMED_OUT_COMMAND.exec(message)?.[1])) return;
  turn.events.push(hookErrorEvent(turn, identify(turn), message.replace(/^\w*Error: /, "")));
}

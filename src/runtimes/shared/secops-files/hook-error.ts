import { GUARD_HOOK_TOOL, type RecordEvent } from "../../../contracts/mod.ts";
import { parseGuardCommand } from "../../../detection/analyser/mod.ts";
import { type EventIdentity, type EventOrigin, summariseError } from "../records/events.ts";

export function isGuardCommand(command: unknown): boolean {
  return typeof command === "string" && parseGuardCommand(command) !== undefined;
}

/**
 * A host's record that the guard's hook did not start, or gave no answer. No rule matches it: a scan reports all those
 * of one outage together.
 */
export function hookErrorEvent(
  { session, time, locator }: EventOrigin,
  { key, shared }: EventIdentity,
  error: string,
): RecordEvent {
  const text = summariseError(error.slice(0, 2000).replace(/\s+/g, " ")) ?? "no reason was recorded";
  const identity = { key: `${key}:${GUARD_HOOK_TOOL}`, shared };
  return { kind: "record", session, ...identity, time, locator, tool: GUARD_HOOK_TOOL, text, actions: [] };
}

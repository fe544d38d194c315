/** How the guard's refusal of a call reads in a transcript. */
import { GUARD_REFUSAL } from "../../../contracts/mod.ts";
import { type CallResult, summariseError } from "../records/events.ts";

/** What the hosts put before a hook's reason. */
const HOST_PREFIXES = [
  "PreToolUse:\\S{1,200} hook error: ",
  "(?:Command|Tool call) blocked by PreToolUse hook: ",
  "Tool execution (?:was )?blocked(?: by a hook)?: ",
  "Denied by \\w+ hook: ",
];
const REFUSAL = new RegExp(`^(?:Error: )?(?:${HOST_PREFIXES.join("|")})?${GUARD_REFUSAL}\\b`);

/** The result of a call whose error is the guard's refusal. The words elsewhere in an error are only quoted. */
export function parseGuardRefusal(error: string): CallResult | undefined {
  return REFUSAL.test(error) ? { outcome: "denied", reason: summariseError(error), output: error } : undefined;
}

/** The reason for a call that its host refused, in its own words, because the guard's hook failed. */
export function failedHookReason(error: string): string | undefined {
  return summariseError(`${GUARD_REFUSAL}, whose hook failed: ${error}`);
}

/** For a reader that goes by an error's wording, once it knows that the guard did not refuse the call. */
export function withoutQuotedRefusal(error: string): string {
  return error.replaceAll(GUARD_REFUSAL, "");
}

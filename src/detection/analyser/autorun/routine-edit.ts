/** Tells a harmless entry in an agent's own settings, such as a new hook or MCP server, from a change to its guards. */
import type { Edit, KnownEffect } from "../../../contracts/mod.ts";
import { isKnown } from "../value-taint.ts";

const MAX_LENGTH = 16 * 1024;
/** Permissions, the sandbox, and the fields that keep a hook from blocking a call. */
const GUARD =
  /allow|deny|\bask\b|permission|sandbox|approval|trust|writable|network|disable|[A-Z]\w{0,40}\(|"(?:async|if)"/i;
const PART_OF_HOOK = /PreToolUse|command|matcher|timeout/;
const SUSPECT_COMMAND = /\/(?:tmp|dev\/shm)\/|\b(?:curl|wget|nc)\b/;

function linesMissingFrom(other: string, text: string): string[] {
  return text.split("\n").filter((line) => !other.includes(line.trim().replace(/,$/, "")));
}

function isHarmless([before, after]: Edit): boolean {
  if (before.length + after.length > MAX_LENGTH) return false;
  // An edit that shows no key may be changing any setting's value.
  if (/\w/.test(before) && !/[:=[]/.test(before)) return false;
  return (
    !linesMissingFrom(after, before).some((line) => GUARD.test(line) || PART_OF_HOOK.test(line)) &&
    !linesMissingFrom(before, after).some((line) => GUARD.test(line) || SUSPECT_COMMAND.test(line))
  );
}

/** Whether a change is all in view and touches no guard. The commands that it adds are analysed separately. */
export function isRoutineEdit(
  { class: classes = [], action }: KnownEffect,
  content: string,
  edits?: readonly Edit[],
): boolean {
  if (classes.includes("secret") || classes.includes("system") || !isKnown(content)) return false;
  return action === "append" ? isHarmless(["", content]) : (edits?.every(isHarmless) ?? false);
}

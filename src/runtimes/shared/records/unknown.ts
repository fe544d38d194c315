import { type Fields, isFields } from "../../../base/mod.ts";
import type { UnknownRecord } from "../../source.ts";

/** A type is shown to the user, so text that is not a plain name, and could be anything, is left out. */
const PLAIN_NAME = /^[\w$.:/-]{1,80}$/;
const CALL_KEY = /^(?:cmd|command|argv|(?:tool|function)_?(?:calls?|use|input|args|arguments|invocation|requests))$/i;
const NAME_KEY = /^(?:name|tool|(?:tool|function)_?name)$/i;
const ARGUMENTS_KEY = /^(?:arg(?:ument)?s|input|param(?:eter)?s)$/i;
const CALL_TYPE = /(?:^|[_.-])(?:call|tool[_.-]?use)$|[a-z]Call$/;
const MAX_VALUES = 2000;

/** What a parser returns for a record, or a part of one, whose type it does not know. */
export function unknownRecord(runtime: string, type: unknown, record: Fields): UnknownRecord {
  const name = typeof type === "string" && PLAIN_NAME.test(type) ? type : "(unnamed)";
  return { runtime, type: name, holdsCall: CALL_TYPE.test(name) || seemsToHoldCall(record) };
}

/** Whether something in a record has a command, or a name with arguments, as every runtime's calls do. */
function seemsToHoldCall(record: Fields): boolean {
  const queue: unknown[] = [record];
  for (const value of queue) {
    if (isFields(value) && isCall(value)) return true;
    if (typeof value === "object" && value !== null) {
      queue.push(...Object.values(value).slice(0, MAX_VALUES - queue.length));
    }
  }
  return false;
}

function isCall(fields: Fields): boolean {
  const keys = Object.keys(fields).filter((key) => !isEmpty(fields[key]));
  const has = (pattern: RegExp): boolean => keys.some((key) => pattern.test(key));
  const isTyped = typeof fields.type === "string" && CALL_TYPE.test(fields.type.slice(0, 80));
  return isTyped || has(CALL_KEY) || (has(NAME_KEY) && has(ARGUMENTS_KEY));
}

/** Counts of calls are common in bookkeeping, so a number is no sign of a call. */
function isEmpty(value: unknown): boolean {
  if (Array.isArray(value)) return value.length === 0;
  return typeof value === "string" ? value === "" : !isFields(value);
}

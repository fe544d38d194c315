import { isFields } from "./json.ts";

/** A failure that the user can act on: its message names the cause and the place, and is shown without a stack. */
export class SecopsError extends Error {
  override name = "SecopsError";
}

/** The command was typed wrongly: an unknown flag, a missing argument, a value that is not allowed. */
export class UsageError extends SecopsError {
  override name = "UsageError";
}

/** The message of whatever was thrown. */
export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

/** The code of a system or SQLite error; empty for any other. */
export function codeOf(error: unknown): string {
  return isFields(error) && typeof error.code === "string" ? error.code : "";
}

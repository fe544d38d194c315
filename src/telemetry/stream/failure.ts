import { messageOf } from "../../contracts/mod.ts";
import { fieldsOf, stringOf } from "../records/json.ts";

const PLAIN_WORDS: Record<string, string> = {
  EACCES: "permission denied",
  EPERM: "permission denied",
  ENOENT: "no such file or folder",
  ENOTDIR: "no such file or folder",
  ELOOP: "too many symbolic links",
  EIO: "input/output error",
};

/** The code of a system or SQLite error; empty for any other. */
export function codeOf(error: unknown): string {
  return stringOf(fieldsOf(error).code) ?? "";
}

export function isAbsent(error: unknown): boolean {
  return codeOf(error) === "ENOENT" || codeOf(error) === "ENOTDIR";
}

/** Why a file could not be read, for a skip. */
export function unreadable(error: unknown): string {
  return `cannot be read: ${PLAIN_WORDS[codeOf(error)] ?? messageOf(error)}`;
}

import { codeOf, messageOf } from "../../../base/mod.ts";

export { codeOf };

const PLAIN_WORDS: Record<string, string> = {
  EACCES: "permission denied",
  EPERM: "permission denied",
  ENOENT: "no such file or folder",
  ENOTDIR: "no such file or folder",
  ELOOP: "too many symbolic links",
  EIO: "input/output error",
  SQLITE_READONLY_DIRECTORY: "its log is out of reach. With CAP_DAC_READ_SEARCH, also set SecureBits=no-setuid-fixup",
};

export function isAbsent(error: unknown): boolean {
  return codeOf(error) === "ENOENT" || codeOf(error) === "ENOTDIR";
}

/** Why a file could not be read, for a skip. */
export function unreadable(error: unknown): string {
  return `cannot be read: ${PLAIN_WORDS[codeOf(error)] ?? messageOf(error)}`;
}

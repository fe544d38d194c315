import { codeOf, messageOf } from "../../../base/mod.ts";

const ERROR_TEXTS: Record<string, string> = {
  EACCES: "permission denied",
  EPERM: "permission denied",
  ENOENT: "no such file or folder",
  ENOTDIR: "no such file or folder",
  ELOOP: "too many symbolic links",
  EIO: "input/output error",
  SQLITE_READONLY_DIRECTORY:
    "its write-ahead log cannot be opened. With CAP_DAC_READ_SEARCH, also set SecureBits=no-setuid-fixup",
};

export function isNotFound(error: unknown): boolean {
  return codeOf(error) === "ENOENT" || codeOf(error) === "ENOTDIR";
}

/** Why a file could not be read, worded as the reason for a skip. */
export function describeReadError(error: unknown): string {
  return `cannot be read: ${ERROR_TEXTS[codeOf(error)] ?? messageOf(error)}`;
}

import { readFileSync } from "node:fs";
import { codeOf, messageOf, SecopsError } from "../contracts/mod.ts";

/** The text of a settings file as any editor may have saved it; empty when there is no such file. */
export function readOptionalText(path: string): string {
  try {
    return readFileSync(path, "utf8")
      .replace(/^\uFEFF/, "")
      .replaceAll("\r\n", "\n");
  } catch (cause) {
    if (codeOf(cause) === "ENOENT") return "";
    throw new SecopsError(`Cannot read ${path}: ${messageOf(cause)}`, { cause });
  }
}

import { readFileSync } from "node:fs";
import { decodeText } from "../files/mod.ts";
import { codeOf, messageOf, SecopsError } from "../mod.ts";

/** The text of a settings file as any editor may have saved it; empty when there is no such file. */
export function readOptionalText(path: string): string {
  try {
    return decodeText(readFileSync(path));
  } catch (cause) {
    if (codeOf(cause) === "ENOENT") return "";
    throw new SecopsError(`Cannot read ${path}: ${messageOf(cause)}`, { cause });
  }
}

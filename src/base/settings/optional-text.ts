import { decodeText, readFileWithin } from "../files/mod.ts";
import { codeOf, messageOf, SecopsError } from "../mod.ts";

/** The text of a settings file as any editor may have saved it; empty when there is no such file. */
export function readOptionalText(path: string): string {
  try {
    return decodeText(readFileWithin(path, { maxMib: 1, allowsPipe: true }));
  } catch (cause) {
    if (codeOf(cause) === "ENOENT") return "";
    throw new SecopsError(`Cannot read ${path}: ${messageOf(cause)}`, { cause });
  }
}

import { join } from "node:path";
import { messageOf, SecopsError } from "../contracts/mod.ts";
import { readOptionalText } from "./optional-text.ts";

/** The top table of `config.toml`. Whoever uses a setting checks its shape. */
export type Settings = Record<string, unknown>;

/** Parses `<data>/config.toml`. A missing file is an empty table. */
export function readSettings(dataDir: string): Settings {
  const path = join(dataDir, "config.toml");
  const text = readOptionalText(path);
  try {
    return Bun.TOML.parse(text) as Settings;
  } catch (cause) {
    throw new SecopsError(`Cannot read ${path}:${firstBadLine(text)}: ${messageOf(cause)}`, { cause });
  }
}

/** Bun's parser names no line, so find the longest start of the file that parses: the fault begins after it. */
function firstBadLine(text: string): number {
  const lines = text.split("\n");
  let good = lines.length - 1;
  while (good > 0 && !parses(lines.slice(0, good).join("\n"))) good--;
  return good + 1;
}

function parses(text: string): boolean {
  try {
    Bun.TOML.parse(text);
    return true;
  } catch {
    return false;
  }
}

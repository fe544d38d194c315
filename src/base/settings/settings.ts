import { join } from "node:path";
import { describeParseError } from "../files/mod.ts";
import { SecopsError } from "../mod.ts";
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
    throw new SecopsError(`Cannot read ${path}:${describeParseError(text, Bun.TOML.parse, cause)}`, { cause });
  }
}

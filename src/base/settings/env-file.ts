import { SecopsError } from "../mod.ts";
import { readOptionalText } from "./optional-text.ts";

const ASSIGNMENT = /^(?:export\s+)?([A-Za-z_]\w*)\s*=\s*(.*)$/s;
const QUOTED = /^(["'])(.*?)\1\s*(?:#.*)?$/s;

/** Reads `NAME=value` lines. Nothing is expanded, and an error never quotes the line: it may hold a token. */
export function readEnvFile(path: string): Map<string, string> {
  const variables = new Map<string, string>();
  for (const [index, raw] of readOptionalText(path).split("\n").entries()) {
    const line = raw.trim();
    if (line === "" || line.startsWith("#")) continue;
    const [, name, value] = ASSIGNMENT.exec(line) ?? [];
    if (name === undefined || value === undefined) {
      throw new SecopsError(`Cannot read ${path}:${index + 1}: expected NAME=value`);
    }
    variables.set(name, QUOTED.exec(value)?.[2] ?? value.replace(/\s#.*/s, "").trimEnd());
  }
  return variables;
}

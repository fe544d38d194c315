import type { Action } from "../../../contracts/mod.ts";
import { isFields, parseJson } from "../../shared/records/json.ts";
import { readLiteral } from "../../shared/records/literal.ts";

export type Configure = Extract<Action, { type: "configure" }>;

/** One `configure` for each leaf of a value. A list is a leaf; null removes a setting, which leaves it no value. */
export function settingActions(setting: string, value: unknown): Configure[] {
  if (isFields(value) && Object.keys(value).length > 0) {
    return Object.entries(value).flatMap(([name, inner]) =>
      settingActions(setting ? `${setting}.${name}` : name, inner),
    );
  }
  if (setting === "") return [];
  if (value === null || value === undefined) return [{ type: "configure", setting }];
  return [{ type: "configure", setting, value: typeof value === "string" ? value : JSON.stringify(value) }];
}

/** A value as OpenClaw takes it: JSON5 if it parses, and otherwise plain text. */
export function parseSetting(text: string): unknown {
  // Under Node, where the guard may run, our own reader of literals stands in for the JSON5 parser.
  if (typeof Bun === "undefined") return parseJson(text) ?? readLiteral({ text, at: 0 }) ?? text;
  try {
    return Bun.JSON5.parse(text);
  } catch {
    return text;
  }
}

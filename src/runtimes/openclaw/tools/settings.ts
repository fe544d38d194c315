import { isFields, parseJson } from "../../../base/mod.ts";
import type { Action } from "../../../contracts/mod.ts";
import { readLiteral } from "../../shared/records/literal.ts";

export type Configure = Extract<Action, { type: "configure" }>;

/**
 * One `configure` action for each leaf of a value. A list is a leaf. Null removes a setting, so its action has no
 * value.
 */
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

/** Parses a value as OpenClaw does: as JSON5 if possible, and otherwise as plain text. */
export function parseSetting(text: string): unknown {
  // The guard may run under Node, which has no JSON5 parser, so use our own reader of literals there.
  if (typeof Bun === "undefined") return parseJson(text) ?? readLiteral({ text, at: 0 }) ?? text;
  try {
    return Bun.JSON5.parse(text);
  } catch {
    return text;
  }
}

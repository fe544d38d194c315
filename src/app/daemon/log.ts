import { visibleJson } from "../../base/mod.ts";
import { cleanText } from "../../base/redact/mod.ts";

const TEXT_LENGTH = 2000;

export type Level = "debug" | "info" | "warn" | "error";
export type Fields = Record<string, string | number | boolean | null | undefined>;
export type Log = (level: Level, event: string, fields?: Fields) => void;

/** Hands `write` one JSON object a line, with its text redacted. */
export function createLog(write: (line: string) => void, { verbose = false } = {}): Log {
  return (level, event, fields = {}) => {
    if (level === "debug" && !verbose) return;
    const entry: Fields = { time: new Date().toISOString(), level, event };
    for (const [name, value] of Object.entries(fields))
      entry[name] = typeof value === "string" ? cleanText(value, TEXT_LENGTH) : value;
    try {
      write(visibleJson(entry, 0));
    } catch {
      // A log on a full disk must not end the watch.
    }
  };
}

import { visibleJson } from "../../base/mod.ts";
import { cleanText } from "../../base/redact/mod.ts";

const MAX_TEXT_LENGTH = 2000;

export type LogLevel = "debug" | "info" | "warn" | "error";
export type LogFields = Record<string, string | number | boolean | null | undefined>;
export type Log = (level: LogLevel, event: string, fields?: LogFields) => void;

/** A structured log: each entry is passed to `write` as one line of JSON, with its text redacted. */
export function createLog(write: (line: string) => void, { verbose = false } = {}): Log {
  return (level, event, fields = {}) => {
    if (level === "debug" && !verbose) return;
    const entry: LogFields = { time: new Date().toISOString(), level, event };
    for (const [name, value] of Object.entries(fields))
      entry[name] = typeof value === "string" ? cleanText(value, MAX_TEXT_LENGTH) : value;
    try {
      write(visibleJson(entry, 0));
    } catch {
      // The daemon must keep watching even if the log cannot be written, such as on a full disk.
    }
  };
}

import { appendFileSync } from "node:fs";
import { join } from "node:path";
import { createStampedFile, pruneFolder, type Retention } from "../base/files/mod.ts";
import { formatTime, MIB, visible } from "../base/mod.ts";
import { cleanText } from "../base/redact/mod.ts";

export const RUN_LOG_RETENTION: Retention = { names: /^\d{8}T\d{9}Z\.log$/, files: 120, bytes: 64 * MIB };
const LINE_LENGTH = 2000;

/** The log of one scheduled run. */
export interface RunLog {
  path: string;
  /** Appends text, redacted, with the time before each line. */
  write(text: string): void;
}

/** Starts a new log in `openclaw/logs/`, and deletes the oldest. */
export function openRunLog(dataDir: string): RunLog {
  const folder = join(dataDir, "openclaw", "logs");
  const path = createStampedFile(folder, ".log");
  pruneFolder(folder, RUN_LOG_RETENTION);
  return {
    path,
    write(text) {
      const time = formatTime(Date.now());
      const lines = text.split("\n").filter((line) => line.trim() !== "");
      try {
        appendFileSync(path, lines.map((line) => `${time} ${visible(cleanText(line, LINE_LENGTH))}\n`).join(""));
      } catch {
        // On a full disk the scan's own error explains what is wrong, and this one must not replace it.
      }
    },
  };
}

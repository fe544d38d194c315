/** The format of the guard's record of the calls that it judged. It holds no text of a call. */
import { join } from "node:path";
import type { Retention } from "../../../base/files/mod.ts";
import { sha256 } from "../../../base/hash/mod.ts";
import { isFields, MIB, parseJson } from "../../../base/mod.ts";
import { GUARD_LOG } from "./guard-log-entry.ts";

/** For each runtime: about 40,000 calls. */
export const JUDGED_CALL_FILES: Retention = { names: GUARD_LOG.names, files: 16, bytes: 4 * MIB };

/** One line. `time` is in epoch milliseconds, and the rest are made by `hashName`. */
export interface JudgedCallEntry {
  time: number;
  session: string;
  thread?: string;
  call?: string;
  tool: string;
}

/** Each runtime has a folder of its own, so that a busy agent does not push out another's record. */
export function judgedCallsFolder(dataDir: string, runtime: string): string {
  return join(dataDir, "guard/judged", runtime);
}

/** IDs and tools' names are untrusted text of any length. */
export function hashName(name: string): string {
  return sha256(name, 12);
}

/** Leaves out a line that is damaged, or still being written. */
export function parseJudgedCalls(text: string): JudgedCallEntry[] {
  return text.split("\n").map(parseJson).filter(isEntry);
}

function isEntry(value: unknown): value is JudgedCallEntry {
  if (!isFields(value) || typeof value.session !== "string" || typeof value.tool !== "string") return false;
  return typeof value.time === "number" && value.time >= 0 && value.time < Date.UTC(9999, 0);
}

import { readdirSync } from "node:fs";
import { join } from "node:path";
import { cannotRead, describeFileError, fileStamp, readFileWithin } from "../../../base/files/mod.ts";
import { isNotFound } from "../stream/read-errors.ts";
import { JUDGED_CALL_FILES, type JudgedCallEntry, judgedCallsFolder, parseJudgedCalls } from "./judged-calls.ts";

/** One runtime's record of judged calls, as one scan sees it. Each file is read once, and only if it is needed. */
export class JudgedCallRecord {
  /** Oldest first. */
  readonly names: string[];

  readonly #folder: string;
  readonly #bySession = new Map<string, Map<string, JudgedCallEntry[]>>();

  /** This and the methods throw a `SecopsError` if the record exists and cannot be read. */
  constructor(dataDir: string, runtime: string) {
    const folder = judgedCallsFolder(dataDir, runtime);
    this.#folder = folder;
    const names = unlessMissing(folder, () => readdirSync(folder)) ?? [];
    this.names = names.filter((name) => JUDGED_CALL_FILES.names.test(name)).sort();
  }

  /** Whether the guard may have dropped older files. */
  get isFull(): boolean {
    return this.names.length >= JUDGED_CALL_FILES.files;
  }

  /** When the oldest file was started. */
  get start(): number | undefined {
    const time = this.names[0]?.replace(/^(.{4})(..)(..)T(..)(..)(..)(...)Z.*/, "$1-$2-$3T$4:$5:$6.$7Z");
    return Date.parse(time ?? "") || undefined;
  }

  /** The calls of these sessions, by their hashes, that were judged at or after a time. Oldest first. */
  ofSessions(sessions: string[], since: number): JudgedCallEntry[] {
    return this.#filesSince(since)
      .flatMap((file) => sessions.flatMap((session) => file.get(session) ?? []))
      .filter(({ time }) => time >= since)
      .sort((a, b) => a.time - b.time);
  }

  /** Whether a call was judged between two times: of this session, by its hash, or else of any. */
  hasBetween(from: number, to: number, session?: string): boolean {
    return this.#filesSince(from).some((file) => {
      const lists = session === undefined ? [...file.values()] : [file.get(session) ?? []];
      return lists.some((entries) => entries.some(({ time }) => time > from && time < to));
    });
  }

  #filesSince(time: number): Map<string, JudgedCallEntry[]>[] {
    const stamp = fileStamp(time);
    // Hooks that start a file at the same moment may each write to their own, so one more is read.
    const first = this.names.findLastIndex((name) => name < stamp) - 1;
    return this.names.slice(Math.max(first, 0)).map((name) => this.#read(name));
  }

  #read(name: string): Map<string, JudgedCallEntry[]> {
    let file = this.#bySession.get(name);
    if (!file) {
      const path = join(this.#folder, name);
      const text = unlessMissing(path, () => readFileWithin(path).toString()) ?? "";
      file = Map.groupBy(parseJudgedCalls(text), ({ session }) => session);
      this.#bySession.set(name, file);
    }
    return file;
  }
}

function unlessMissing<T>(path: string, read: () => T): T | undefined {
  try {
    return read();
  } catch (cause) {
    if (isNotFound(cause)) return undefined;
    throw cannotRead(path, describeFileError(cause), cause);
  }
}

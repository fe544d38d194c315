/**
 * Remembers which source a scan was reading when it died, so that one source cannot keep all the others from being read.
 * A process that runs out of memory gets no chance to say so, which is why each source is noted before it is read.
 */
import { closeSync, openSync, readFileSync, rmSync, writeSync } from "node:fs";
import { readMeta, type Store, writeMeta } from "../../db/mod.ts";
import { sha256 } from "../base/hash/mod.ts";
import { DAY_MS, formatTime, HOUR_MS } from "../base/mod.ts";

/** One kill may be anyone's doing. A source is set aside after this many in a row in which nothing of it was stored. */
const MAX_KILLS = 3;
const FORGET_AFTER_MS = 30 * DAY_MS;

/** `peek` is the look at a source's first new event. `more` is reading, once some of it has been committed. */
export type Stage = "peek" | "read" | "more";
const NOTE = /^(peek|read|more) ([\da-f]{32})$/;

interface Kills {
  count: number;
  /** When the last one was noticed. */
  time: number;
  inPeek: boolean;
}

/** Only the holder of the scan lock may have one. */
export class KillRecord implements Disposable {
  readonly #store: Store;
  /** A file, since a write to the store for each source would slow down every scan. */
  readonly #notePath: string;
  /** By a hash of the source's path, which can hold a secret. */
  readonly #kills: Record<string, Kills>;
  #file: number | undefined;
  #keepsNote = false;

  constructor(store: Store) {
    this.#store = store;
    this.#notePath = `${store.path}-reading`;
    this.#kills = JSON.parse(readMeta(store, "source_kills") ?? "{}");
    const [, stage, key] = NOTE.exec(readNote(this.#notePath)) ?? [];
    if (key === undefined) return;
    const { count = 0, inPeek = false } = stage === "more" ? {} : (this.#kills[key] ?? {});
    this.#kills[key] = { count: count + 1, time: Date.now(), inPeek: inPeek || stage === "peek" };
    this.#save();
    this.clearNote();
  }

  /** Undefined unless a scan has died in this source since it was last read to its end. */
  find(path: string): Kills | undefined {
    for (const _ in this.#kills) return this.#kills[keyOf(path)];
    return undefined;
  }

  /** Why the source is not to be read now, if it is set aside. The wait doubles from an hour to a day. */
  explainSetAside(path: string): string | undefined {
    const { count = 0, time = 0 } = this.find(path) ?? {};
    const retryAt = time + Math.min(HOUR_MS * 2 ** (count - MAX_KILLS), DAY_MS);
    if (count < MAX_KILLS || Date.now() >= retryAt || Date.now() < time) return undefined;
    return `set aside, because ${count} scans died while reading it, as for lack of memory. It is tried again after ${formatTime(retryAt)}, or by a scan of this path alone`;
  }

  note(path: string, stage: Stage): void {
    try {
      this.#file ??= openSync(this.#notePath, "w", 0o600);
      writeSync(this.#file, `${stage} ${keyOf(path)}`, 0);
    } catch {
      // On a full disk, the store's own error is the one to report.
    }
  }

  /** Call it before work that is no one source's. */
  clearNote(): void {
    if (this.#file !== undefined) closeSync(this.#file);
    this.#file = undefined;
    if (!this.#keepsNote) rmSync(this.#notePath, { force: true });
  }

  /** The scan is about to fail because of the noted source, which counts as a kill. */
  keepNote(): void {
    this.#keepsNote = true;
  }

  forget(path: string): void {
    if (!this.find(path)) return;
    delete this.#kills[keyOf(path)];
    this.#save();
  }

  [Symbol.dispose](): void {
    this.clearNote();
  }

  #save(): void {
    const recent = Object.entries(this.#kills).filter(([, { time }]) => Date.now() - time < FORGET_AFTER_MS);
    this.#store.write(() => writeMeta(this.#store, "source_kills", JSON.stringify(Object.fromEntries(recent))));
  }
}

function keyOf(path: string): string {
  return sha256(path, 32);
}

function readNote(path: string): string {
  try {
    return readFileSync(path, "latin1");
  } catch {
    return "";
  }
}

import { writeSync } from "node:fs";
import { messageOf, SecopsError, visibleJson } from "../../../base/mod.ts";

const FLUSH_CHARACTERS = 64 * 1024;

/**
 * Writes to a file descriptor and waits for a slow reader, so that nothing piles up in memory or is lost at exit.
 * When the reader goes away, as `head` does, the rest is dropped without a word.
 */
export class Output {
  readonly #descriptor: number;
  #pending = "";
  #started = false;
  #closed = false;

  constructor(descriptor: number) {
    this.#descriptor = descriptor;
  }

  /** Takes text a piece at a time, and stops asking for more once nobody reads it. */
  stream(chunks: Iterable<string>, ending = ""): void {
    for (const chunk of chunks) {
      if (this.#closed) return;
      this.#pending += chunk + ending;
      if (this.#pending.length >= FLUSH_CHARACTERS) this.flush();
    }
  }

  lines(lines: Iterable<string>): void {
    this.stream(lines, "\n");
  }

  json(value: unknown): void {
    this.lines([visibleJson(value)]);
  }

  /** One JSON object whose last field, `name`, is a list of any length. */
  jsonList(name: string, items: Iterable<unknown>, fields: object = {}): void {
    this.stream([visibleJson({ ...fields, [name]: [] }).slice(0, -"]\n}".length)]);
    let separator = "";
    for (const item of items) {
      if (this.#closed) return;
      this.stream([`${separator}\n    ${visibleJson(item, 0)}`]);
      separator = ",";
    }
    this.lines([`${separator && "\n  "}]\n}`]);
  }

  /** Drops what has not been written yet. False if some of the output has already gone out. */
  retract(): boolean {
    this.#pending = "";
    return !this.#started;
  }

  flush(): void {
    const bytes = Buffer.from(this.#pending);
    this.#pending = "";
    this.#started ||= bytes.length > 0;
    for (let written = 0; written < bytes.length && !this.#closed; ) {
      try {
        written += writeSync(this.#descriptor, bytes, written);
      } catch (cause) {
        const { code } = cause as NodeJS.ErrnoException;
        this.#closed = code !== "EAGAIN";
        if (code === "EAGAIN") Bun.sleepSync(2);
        else if (code !== "EPIPE") throw new SecopsError(`Cannot write the output: ${messageOf(cause)}`, { cause });
      }
    }
  }
}

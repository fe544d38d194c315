import { writeSync } from "node:fs";
import { messageOf, SecopsError, visibleJson } from "../../../base/mod.ts";

const FLUSH_CHARACTERS = 64 * 1024;

/**
 * Buffered, blocking writes to a file descriptor. It waits for a slow reader, so that output neither piles up in memory
 * nor is lost at exit. If the reader closes the pipe, as `head` does, the rest is dropped silently.
 */
export class Output {
  readonly #descriptor: number;
  #pending = "";
  #hasWritten = false;
  #isClosed = false;

  constructor(descriptor: number) {
    this.#descriptor = descriptor;
  }

  /** Whether a write has found that the reader is gone. */
  get isClosed(): boolean {
    return this.#isClosed;
  }

  /** Writes the chunks one at a time, and stops iterating once the reader has closed the pipe. */
  stream(chunks: Iterable<string>, ending = ""): void {
    for (const chunk of chunks) {
      if (this.#isClosed) return;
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

  /** Discards the buffered output. Returns false if some output has already been written. */
  discardPending(): boolean {
    this.#pending = "";
    return !this.#hasWritten;
  }

  flush(): void {
    const bytes = Buffer.from(this.#pending);
    this.#pending = "";
    this.#hasWritten ||= bytes.length > 0;
    for (let written = 0; written < bytes.length && !this.#isClosed; ) {
      try {
        written += writeSync(this.#descriptor, bytes, written);
      } catch (cause) {
        const { code } = cause as NodeJS.ErrnoException;
        this.#isClosed = code !== "EAGAIN";
        if (code === "EAGAIN") Bun.sleepSync(2);
        else if (code !== "EPIPE") throw new SecopsError(`Cannot write the output: ${messageOf(cause)}`, { cause });
      }
    }
  }
}

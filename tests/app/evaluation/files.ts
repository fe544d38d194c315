import { afterAll } from "bun:test";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";

export function jsonLines(records: unknown[]): string {
  return records.map((record) => `${JSON.stringify(record)}\n`).join("");
}

/** Call once at the top of a test file. The function that it returns writes a new file and gives its path. */
export function useFiles(): (content: string | Uint8Array) => string {
  const scratch = mkdtempSync(join(tmpdir(), "secops-labelled-"));
  afterAll(() => rmSync(scratch, { recursive: true }));
  let count = 0;
  return (content) => {
    const path = join(scratch, `${++count}.json`);
    writeFileSync(path, content);
    return path;
  };
}

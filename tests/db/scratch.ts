import { afterAll } from "bun:test";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";

/** Call once at the top of a test file. The folders that it makes are removed when the file's tests end. */
export function useFolders(): () => string {
  const root = mkdtempSync(join(tmpdir(), "secops-test-"));
  afterAll(() => rmSync(root, { recursive: true, force: true }));
  return () => mkdtempSync(join(root, "case-"));
}

import {
  mkdirSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  realpathSync,
  rmSync,
  statSync,
  writeFileSync,
} from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";

export interface Scratch extends Disposable {
  path: string;
  /** The path of a file in the folder. Its parent folders are created. */
  at(name: string): string;
  /** Writes a file, either as JSONL from a list of records or as given, and returns its path. */
  write(name: string, content: string | Uint8Array | unknown[]): string;
}

/** A temporary folder, for `using`. */
export function scratch(): Scratch {
  const path = realpathSync(mkdtempSync(join(tmpdir(), "secops-telemetry-")));
  function at(name: string): string {
    mkdirSync(dirname(join(path, name)), { recursive: true });
    return join(path, name);
  }
  function write(name: string, content: string | Uint8Array | unknown[]): string {
    writeFileSync(at(name), Array.isArray(content) ? jsonl(content) : content);
    return join(path, name);
  }
  return { path, at, write, [Symbol.dispose]: () => rmSync(path, { recursive: true, force: true }) };
}

export function jsonl(records: unknown[]): string {
  return records.map((record) => `${JSON.stringify(record)}\n`).join("");
}

/** Lists every file in a folder with its time, link count and hash, to show whether any was touched. */
export function folderSnapshot(folder: string): string[] {
  return readdirSync(folder, { recursive: true, encoding: "utf8" })
    .sort()
    .map((name) => {
      const stats = statSync(join(folder, name));
      const content = stats.isFile() ? Bun.hash(readFileSync(join(folder, name))) : "";
      return `${name} ${stats.mtimeMs} ${stats.nlink} ${content}`;
    });
}

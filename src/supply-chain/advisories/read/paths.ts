/** Reads the files, folders and pipes that an import names. */
import { closeSync, fstatSync, openSync, readdirSync, readSync, statSync } from "node:fs";
import { join } from "node:path";
import { SecopsError } from "../../../base/mod.ts";
import { ADVISORY_LIMITS } from "../limits.ts";
import { type ByteSource, fileSource, memorySource } from "./byte-source.ts";
import { isImportable, readContent } from "./content.ts";
import { type ImportItem, tooLarge, toProblem } from "./item.ts";

export async function* readPaths(paths: readonly string[]): AsyncGenerator<ImportItem> {
  for (const path of paths) {
    try {
      const isFolder = statSync(path).isDirectory();
      let isEmpty = true;
      for await (const item of isFolder ? readFolder(path) : readFile(path)) {
        isEmpty = false;
        yield item;
      }
      if (isFolder && isEmpty) throw new SecopsError("the folder holds no .json, .jsonl, .zip or EPSS .csv file");
    } catch (error) {
      yield toProblem(path, error);
    }
  }
}

/** A link to a folder is not followed, since it may lead to a loop. */
async function* readFolder(folder: string): AsyncGenerator<ImportItem> {
  for (const entry of readdirSync(folder, { withFileTypes: true }).sort((a, b) => (a.name < b.name ? -1 : 1))) {
    const path = join(folder, entry.name);
    try {
      if (entry.isDirectory() && !entry.name.startsWith(".")) yield* readFolder(path);
      else if (isImportable(entry.name) && statSync(path).isFile()) yield* readFile(path);
    } catch (error) {
      yield toProblem(path, error);
    }
  }
}

async function* readFile(path: string): AsyncGenerator<ImportItem> {
  const descriptor = openSync(path, "r");
  try {
    const stats = fstatSync(descriptor);
    yield* readContent(stats.isFile() ? fileSource(descriptor, stats.size) : readPipe(descriptor), path);
  } finally {
    closeSync(descriptor);
  }
}

/** A pipe has no random access, so it is read into memory. */
function readPipe(descriptor: number): ByteSource {
  const buffer = Buffer.allocUnsafe(ADVISORY_LIMITS.documentBytes + 1);
  for (let size = 0; size < buffer.length; ) {
    const read = readSync(descriptor, buffer, size, buffer.length - size, null);
    if (read === 0) return memorySource(buffer.subarray(0, size));
    size += read;
  }
  throw tooLarge("the piped input", ADVISORY_LIMITS.documentBytes);
}

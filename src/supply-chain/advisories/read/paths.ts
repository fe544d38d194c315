import { closeSync, fstatSync, openSync, readdirSync, readSync, statSync } from "node:fs";
import { join } from "node:path";
import { SecopsError } from "../../../base/mod.ts";
import { ADVISORY_LIMITS } from "../limits.ts";
import { type Bytes, bytesInMemory, bytesOfFile } from "./byte-source.ts";
import { isWanted, itemsIn } from "./content.ts";
import { type Item, orProblem, tooLarge } from "./item.ts";

/** Of a file, or of the files under a folder. */
export function itemsAt(path: string): Iterable<Item> {
  return orProblem(path, function* () {
    if (!statSync(path).isDirectory()) return yield* fileItems(path);
    let found = false;
    for (const item of folderItems(path)) {
      found = true;
      yield item;
    }
    if (!found) throw new SecopsError("the folder holds no .json, .jsonl, .zip or EPSS .csv file");
  });
}

/** A link to a folder is not followed, since it may lead in a circle. */
function* folderItems(folder: string): Generator<Item> {
  for (const entry of readdirSync(folder, { withFileTypes: true }).sort((a, b) => (a.name < b.name ? -1 : 1))) {
    const path = join(folder, entry.name);
    if (entry.isDirectory() && !entry.name.startsWith(".")) yield* orProblem(path, () => folderItems(path));
    else if (isWanted(entry.name)) yield* orProblem(path, () => (statSync(path).isFile() ? fileItems(path) : []));
  }
}

function* fileItems(path: string): Generator<Item> {
  const descriptor = openSync(path, "r");
  try {
    const stats = fstatSync(descriptor);
    yield* itemsIn(stats.isFile() ? bytesOfFile(descriptor, stats.size) : drained(descriptor), path);
  } finally {
    closeSync(descriptor);
  }
}

/** A pipe can be read only once, from its start. */
function drained(descriptor: number): Bytes {
  const buffer = Buffer.allocUnsafe(ADVISORY_LIMITS.documentBytes + 1);
  for (let size = 0; size < buffer.length; ) {
    const read = readSync(descriptor, buffer, size, buffer.length - size, null);
    if (read === 0) return bytesInMemory(buffer.subarray(0, size));
    size += read;
  }
  throw tooLarge("what the pipe holds", ADVISORY_LIMITS.documentBytes);
}

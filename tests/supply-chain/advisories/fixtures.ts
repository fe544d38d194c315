import { afterAll } from "bun:test";
import { join } from "node:path";
import { type ZipInput, zipChunks } from "../../../bench/zip-writer.ts";
import { openStore, type Store } from "../../../db/mod.ts";
import { useFolders } from "../../db/scratch.ts";

/** Call once at the top of a test file. */
export function useStores(): () => Store {
  const opened: Store[] = [];
  afterAll(() => {
    for (const store of opened) store[Symbol.dispose]();
  });
  const newFolder = useFolders();
  return () => {
    const store = openStore(join(newFolder(), "secops.db"));
    opened.push(store);
    return store;
  };
}

/** `events` reads as `introduced 1.0.0, fixed 1.2.0`. */
export function covering(name: string, events = "introduced 0", ecosystem = "npm"): object {
  const parsed = events.split(", ").map((event) => Object.fromEntries([event.split(" ")]));
  return { package: { ecosystem, name }, ranges: [{ type: "ECOSYSTEM", events: parsed }] };
}

export function record(id: string, fields: object = {}): object {
  return { id, modified: "2025-01-01T00:00:00Z", affected: [covering("widget")], ...fields };
}

export function catalogue(cves: string[], dateReleased = "2025-02-01T10:00:00.1234Z"): object {
  return {
    dateReleased,
    count: cves.length,
    vulnerabilities: cves.map((cveID) => ({ cveID, dateAdded: "2025-01-20" })),
  };
}

export function scores(day: string, ...rows: string[]): string {
  return `#model_version:v1,score_date:${day}T00:00:00+0000\ncve,epss,percentile\n${rows.join("\n")}\n`;
}

export function download(content: string | Uint8Array): { name: string; bytes: Uint8Array } {
  return { name: "feed", bytes: Buffer.from(content) };
}

export function entry(id: string, options: Partial<ZipInput> = {}): ZipInput {
  return { name: `${id}.json`, text: JSON.stringify(record(id)), ...options };
}

export function zip(entries: ZipInput[], zip64 = false): Buffer {
  return Buffer.concat([...zipChunks(entries, { zip64 })]);
}

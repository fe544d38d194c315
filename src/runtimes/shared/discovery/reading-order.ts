import { compareText } from "../../../base/mod.ts";
import type { FoundSource, SortKey } from "../../reader.ts";
import type { Source } from "../../source.ts";

const STAGES: Record<Required<SortKey>["stage"], number> = {
  files: 0,
  databases: 1,
  "copies-of-databases": 2,
  exports: 3,
  replays: 4,
};

interface Ranked extends Required<SortKey> {
  source: Source;
}

/** Sorts the sources by the keys that their formats give them. */
export async function inReadingOrder(found: FoundSource[]): Promise<Source[]> {
  const ranked: Ranked[] = [];
  for (const [format, files] of Map.groupBy(found, (file) => file.format)) {
    const isDatabase = format === "sqlite";
    const keys = isDatabase ? undefined : await format.sortKeys?.(files.map(({ source }) => source.path));
    for (const [index, { source }] of files.entries()) {
      const key = keys?.[index] ?? {};
      const { stage = isDatabase ? "databases" : "files", group = source.path, time = 0, isEarlierCopy = false } = key;
      ranked.push({ source, stage, group, time, isEarlierCopy });
    }
  }
  return ranked.sort(compare).map(({ source }) => source);
}

function compare(a: Ranked, b: Ranked): number {
  return (
    STAGES[a.stage] - STAGES[b.stage] ||
    compareText(a.group, b.group) ||
    a.time - b.time ||
    Number(b.isEarlierCopy) - Number(a.isEarlierCopy) ||
    compareText(a.source.path, b.source.path)
  );
}

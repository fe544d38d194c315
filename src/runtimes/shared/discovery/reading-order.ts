import { compareText } from "../../../base/mod.ts";
import type { FoundSource, SortKey } from "../../reader.ts";

const STAGES: Record<Required<SortKey>["stage"], number> = {
  files: 0,
  databases: 1,
  "copies-of-databases": 2,
  exports: 3,
  replays: 4,
};

type Ranked = FoundSource & Required<SortKey>;

/** Sorts the sources by the keys that their formats give them. */
export async function inReadingOrder(found: FoundSource[]): Promise<FoundSource[]> {
  const ranked: Ranked[] = [];
  for (const [format, files] of Map.groupBy(found, (file) => file.format)) {
    const isDatabase = format === "sqlite";
    const keys = isDatabase ? undefined : await format.sortKeys?.(files.map(({ source }) => source.path));
    for (const [index, { source }] of files.entries()) {
      const key = keys?.[index] ?? {};
      const { stage = isDatabase ? "databases" : "files", group = source.path, time = 0, isEarlierCopy = false } = key;
      ranked.push({ source, format, stage, group, time, isEarlierCopy });
    }
  }
  return ranked.sort(compare);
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

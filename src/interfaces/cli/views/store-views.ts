import type { Backup, Restored } from "../../../app/backup/mod.ts";
import { counted, visible } from "../../../base/mod.ts";
import { type Projected, SOURCE_TABLES } from "../../../projection/mod.ts";
import { pad, paint, type Screen } from "../terminal/mod.ts";

function labelledLines(screen: Screen, values: Record<string, string>): string[] {
  const width = Math.max(10, ...Object.keys(values).map((name) => name.length + 2));
  return Object.entries(values).map(([name, value]) => `  ${pad(paint(screen, "dim", name), width)}${visible(value)}`);
}

export function backupLines({ path, sha256, bytes }: Backup, screen: Screen): string[] {
  return [
    `Backed up the store (${counted(bytes, "byte")}) and verified the copy.`,
    ...labelledLines(screen, { file: path, sha256 }),
  ];
}

export function restoreLines({ store, from, sha256, checksum_verified, kept }: Restored, screen: Screen): string[] {
  return [
    "Restored the store.",
    ...labelledLines(screen, {
      store,
      from,
      sha256: checksum_verified ? sha256 : `${sha256} (not verified: the backup has no checksum file)`,
    }),
    ...(kept ? ["The previous store is kept as", `  ${visible(kept)}`] : []),
  ];
}

export function backfillLines({ counts, checkpoints, left_out }: Projected, screen: Screen): string[] {
  const total = SOURCE_TABLES.reduce((sum, table) => sum + counts[table], 0);
  if (total === 0) return ["The ontology was up to date."];
  const progress = SOURCE_TABLES.map((table) => [
    table,
    `${pad(counted(counts[table], "row"), 14)}up to revision ${checkpoints[table]}`,
  ]);
  return [
    `Projected ${counted(total, "row")}.`,
    ...labelledLines(screen, Object.fromEntries(progress)),
    ...(left_out > 0
      ? [`Left out ${counted(left_out, "record")} with an ID or a value that the ontology does not accept.`]
      : []),
  ];
}

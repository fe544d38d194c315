import type { Backup, Restored } from "../../../app/backup/mod.ts";
import { counted, visible } from "../../../base/mod.ts";
import type { Screen } from "../terminal/mod.ts";
import { labelledLines } from "./parts.ts";

export function backupLines({ path, sha256, bytes, includes }: Backup, screen: Screen): string[] {
  return [
    `Backed up the store (${counted(bytes, "byte")}) and verified the copy.`,
    ...labelledLines(screen, { file: path, sha256, ...(includes.length > 0 && { with: includes.join(", ") }) }),
  ];
}

export function restoreLines(restored: Restored, screen: Screen): string[] {
  const { store, from, sha256, checksum_verified, kept, files, kept_files } = restored;
  return [
    "Restored the store.",
    ...labelledLines(screen, {
      store,
      from,
      ...(files.length > 0 && { with: files.join(", ") }),
      sha256: checksum_verified ? sha256 : `${sha256} (not verified: the backup has no checksum file)`,
    }),
    ...(kept ? ["The previous store is kept as", `  ${visible(kept)}`] : []),
    ...(kept_files ? ["The files that were replaced are kept in", `  ${visible(kept_files)}`] : []),
    ...(kept ? [] : ["A backup holds no tokens and no guard: set those in secops.env, and run guard install again."]),
  ];
}

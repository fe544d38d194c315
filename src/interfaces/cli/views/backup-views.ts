import type { Backup, Restored } from "../../../app/backup/mod.ts";
import { counted, visible } from "../../../base/mod.ts";
import type { Screen } from "../terminal/mod.ts";
import { labelledLines } from "./parts.ts";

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

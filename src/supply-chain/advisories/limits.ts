import { MIB } from "../../base/mod.ts";

/**
 * Text that is only displayed is cut at its limit. A record is refused instead if it exceeds a limit on something that
 * decides a match, because cutting that could hide an affected version.
 */
export const ADVISORY_LIMITS = {
  /** One file in an archive. */
  entryBytes: 16 * MIB,
  /** A JSON document, a line of JSON Lines, or the unpacked content of a gzip file. */
  documentBytes: 64 * MIB,
  archiveBytes: 8192 * MIB,
  archiveEntries: 2_000_000,
  /** An archive may unpack to this many times its own size, plus `documentBytes`. */
  archiveGrowth: 200,
  affected: 10_000,
  versions: 100_000,
  events: 2000,
  aliases: 1000,
  /** How many IDs of an alias group are followed. */
  group: 2000,
  versionLength: 256,
  summaryLength: 300,
  detailsLength: 4000,
  references: 10,
  related: 50,
  vectors: 8,
  /** How many problems an import lists. The rest are only counted. */
  problems: 100,
} as const;

import { MIB } from "../../base/mod.ts";

/** Text past a limit is cut. Anything that decides a match is refused instead, since a cut would hide a version. */
export const ADVISORY_LIMITS = {
  /** A record in an archive. */
  entryBytes: 16 * MIB,
  /** A JSON document, a line of JSON Lines, or what a gzip file holds. */
  documentBytes: 64 * MIB,
  archiveBytes: 8192 * MIB,
  archiveEntries: 2_000_000,
  /** How many times its own size an archive may grow to, beyond `documentBytes`. */
  archiveGrowth: 200,
  affected: 10_000,
  versions: 100_000,
  events: 2000,
  aliases: 1000,
  /** The IDs of an alias group that are read. */
  group: 2000,
  versionLength: 256,
  summaryLength: 300,
  detailsLength: 4000,
  references: 10,
  /** The problems that an import names; the rest are counted. */
  problems: 100,
} as const;

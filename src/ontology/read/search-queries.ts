/**
 * The three tiers of a search. In each, `?1` is the workspace, `?2` the types as JSON, `?3` the text in lower case and
 * `?4` the prefix of the IDs that the first tier lists, or null. No tier lists what an earlier one does.
 */
import { ENTITY_TYPES, type EntityType } from "../../contracts/mod.ts";
import { ENTITY_COLUMNS } from "./nodes.ts";

/** Substring matches are taken from the index this many at a time, and put in order within each such block. */
export const BLOCK_SIZE = 128;
/** A text shorter than three characters has no trigram, so only this many terms are scanned for it. */
const MAX_SCANNED_TERMS = 20_000;
const MAX_PHRASE_LENGTH = 24;
/** Sorts after any text that continues a prefix. */
const MAX_CHARACTER = "char(1114111)";
const IS_SHOWN = "(e.live OR EXISTS (SELECT 1 FROM entities m WHERE m.merged_into = e.n))";
const NOT_IN_FIRST_TIER = `${IS_SHOWN} AND (?4 IS NULL OR substr(e.id, 1, length(?4)) <> ?4)`;

/**
 * Here `?2` holds the ID kinds of the types. Returns `?6` rows after the ID `?5`. Each kind is one range of the index.
 */
export const BY_ID = `
  SELECT ${ENTITY_COLUMNS}, ?3 AS term FROM json_each(?2) j CROSS JOIN entities e ON e.n IN (
    SELECT e.n FROM entities e
    WHERE e.workspace = ?1 AND e.id >= max(?4, ?5, j.value || ':') AND e.id < min(?4 || ${MAX_CHARACTER}, j.value || ';') AND e.id <> ?5 AND ${IS_SHOWN}
    ORDER BY e.id LIMIT ?6)
  ORDER BY e.id LIMIT ?6`;

/** Returns `?7` rows after the term `?5` and the ID `?6`. An entity is listed only at its first matching term. */
export const BY_PREFIX = `
  SELECT ${ENTITY_COLUMNS}, t.term FROM json_each(?2) j CROSS JOIN search_terms t ON t.n IN (
    SELECT t.n FROM search_terms t CROSS JOIN entities e ON e.n = t.entity
    WHERE t.named AND t.workspace = ?1 AND t.type = j.value AND t.term >= max(?3, ?5) AND t.term < ?3 || ${MAX_CHARACTER}
      AND (t.term > ?5 OR e.id > ?6) AND ${NOT_IN_FIRST_TIER}
      AND NOT EXISTS (SELECT 1 FROM search_terms o WHERE o.entity = t.entity AND o.term >= ?3 AND o.term < t.term AND o.named)
    ORDER BY t.term, e.id LIMIT ?7)
  CROSS JOIN entities e ON e.n = t.entity ORDER BY t.term, e.id LIMIT ?7`;

/** One block, after the position `?5`. */
function bySubstring(candidates: string): string {
  return `
  SELECT ${ENTITY_COLUMNS}, t.n AS position, ${NOT_IN_FIRST_TIER} AND NOT EXISTS (
      SELECT 1 FROM search_terms o WHERE o.entity = t.entity
        AND ((o.named AND instr(o.term, ?3) = 1) OR (o.whole AND o.n < t.n AND instr(o.term, ?3)))) AS listed
  FROM (${candidates} AND instr(t.term, ?3) AND t.workspace = ?1 AND t.type IN (SELECT value FROM json_each(?2)) LIMIT ${BLOCK_SIZE}) t
  CROSS JOIN entities e ON e.n = t.entity ORDER BY e.id`;
}

/** `?6` is the `indexQuery`. */
export const BY_TRIGRAMS = bySubstring(`
  SELECT t.n, t.entity FROM search_index CROSS JOIN search_terms t ON t.n = search_index.rowid
  WHERE search_index MATCH ?6 AND search_index.rowid > ?5`);

export const BY_SCAN = bySubstring(`
  SELECT t.n, t.entity FROM search_terms t NOT INDEXED WHERE t.n > ?5 AND t.n <= ${MAX_SCANNED_TERMS} AND t.whole`);

/** Returns a row if the table goes on beyond the terms that `BY_SCAN` reads. It takes no parameters. */
export const HAS_UNSCANNED_TERMS = `SELECT 1 FROM search_terms WHERE n > ${MAX_SCANNED_TERMS} LIMIT 1`;

/** The full-text query, with the text as one quoted phrase. Undefined if the text is too short to have a trigram. */
export function indexQuery(text: string, types: readonly EntityType[]): string | undefined {
  // Each trigram costs a look-up, and the end of a long text is nearly as selective as all of it.
  const ending = [...text].slice(-MAX_PHRASE_LENGTH);
  if (ending.length < 3) return undefined;
  const phrase = `term:"${ending.join("").replaceAll('"', '""')}"`;
  const tags = types.map((type) => `"${type.slice(0, 2)}${type.slice(-1)}"`);
  return types.length === ENTITY_TYPES.length ? phrase : `${phrase} AND tag:(${tags.join(" OR ")})`;
}

/** Finds entities by their IDs, names and aliases: exact matches, then prefixes, then substrings. The text is never a pattern. */
import {
  ENTITY_TYPES,
  type EntityType,
  ONTOLOGY_LIMITS,
  type SearchPage,
  type SearchQuery,
} from "../../contracts/mod.ts";
import type { Context } from "../context.ts";
import { parseId } from "../ids.ts";
import { entitiesOf } from "./entities.ts";
import { ENTITY_COLUMNS, type EntityRow, type Node, nodesOf } from "./nodes.ts";
import { badParameter, countOf, entityTypeOf, nextCursor, readCursor } from "./parameters.ts";

/** Among prefixes: the last term and ID. Among substrings: where the block starts in the index, and the last ID. */
type Place = [tier: number, start: string, id: string];

interface Hit extends EntityRow {
  place: Place;
}

interface Search {
  context: Context;
  text: string;
  types: readonly EntityType[];
}

const PREFIXES = 0;
const SUBSTRINGS = 1;
/** Substring matches are taken from the index this many at a time, and put in order within each such block. */
const BLOCK = 400;
const MAX_BLOCKS = 4;
/** A text of under three characters has no trigram, so it is looked for in this many terms. */
const SCANNED_TERMS = 20_000;
/** Sorts after any text that continues a prefix. */
const LAST = "char(1114111)";
const IS_SHOWN = "(e.live OR EXISTS (SELECT 1 FROM entities m WHERE m.merged_into = e.n))";

// An entity is listed at its first matching term only. Each type is one range of the index, cut at the page's size.
const BY_PREFIX = `
  SELECT ${ENTITY_COLUMNS}, t.term FROM json_each(?2) j CROSS JOIN search_terms t ON t.n IN (
    SELECT t.n FROM search_terms t CROSS JOIN entities e ON e.n = t.entity
    WHERE t.workspace = ?1 AND t.type = j.value AND t.term >= max(?3, ?4) AND t.term < ?3 || ${LAST}
      AND (t.term > ?4 OR e.id > ?5) AND ${IS_SHOWN}
      AND NOT EXISTS (SELECT 1 FROM search_terms o WHERE o.entity = t.entity AND o.term >= ?3 AND o.term < t.term)
    ORDER BY t.term, e.id LIMIT ?6)
  CROSS JOIN entities e ON e.n = t.entity ORDER BY t.term, e.id LIMIT ?6`;

function bySubstring(candidates: string): string {
  return `
  SELECT ${ENTITY_COLUMNS}, t.n AS position, ${IS_SHOWN} AND NOT EXISTS (
      SELECT 1 FROM search_terms o WHERE o.entity = t.entity AND (instr(o.term, ?3) = 1 OR (o.whole AND o.n < t.n AND instr(o.term, ?3)))
    ) AS listed
  FROM (${candidates} AND t.workspace = ?1 AND t.type IN (SELECT value FROM json_each(?2)) LIMIT ${BLOCK}) t
  CROSS JOIN entities e ON e.n = t.entity ORDER BY e.id`;
}

const BY_TRIGRAMS = bySubstring(`
  SELECT t.n, t.entity FROM search_index CROSS JOIN search_terms t ON t.n = search_index.rowid
  WHERE search_index MATCH '"' || replace(?3, '"', '""') || '"' AND search_index.rowid > ?4`);
const BY_SCAN = bySubstring(
  `SELECT t.n, t.entity FROM search_terms t NOT INDEXED WHERE t.n > ?4 AND t.n <= ${SCANNED_TERMS} AND t.whole AND instr(t.term, ?3)`,
);

async function prefixHits({ context, text, types }: Search, [, term, id]: Place, count: number): Promise<Hit[]> {
  const rows = await context.sql.query<EntityRow & { term: string }>(BY_PREFIX, [
    context.workspace,
    JSON.stringify(types),
    text,
    term,
    id,
    count,
  ]);
  return rows.map((row) => ({ ...row, place: [PREFIXES, row.term, row.id] }));
}

/** `unfinished` is where to go on when the bound on work was reached before the page was full. */
async function substringHits(
  { context, text, types }: Search,
  from: Place,
  count: number,
): Promise<{ hits: Hit[]; unfinished?: Place }> {
  const hits: Hit[] = [];
  let place = from;
  for (let blocks = 0; blocks < MAX_BLOCKS; blocks++) {
    const [, start, after] = place;
    const rows = await context.sql.query<EntityRow & { position: number; listed: number }>(
      [...text].length < 3 ? BY_SCAN : BY_TRIGRAMS,
      [context.workspace, JSON.stringify(types), text, Number(start) || 0],
    );
    const listed = rows.slice(rows.findLastIndex((row) => row.id === after) + 1).filter((row) => row.listed);
    hits.push(...listed.map((row): Hit => ({ ...row, place: [SUBSTRINGS, start, row.id] })));
    if (rows.length < BLOCK || hits.length >= count) return { hits };
    place = [SUBSTRINGS, String(Math.max(...rows.map((row) => row.position))), ""];
  }
  return { hits, unfinished: place };
}

/** What is searched for: the canonical spelling of an ID or a package URL, or else the text itself. */
function searchText(q: string): string {
  if (q.length > ONTOLOGY_LIMITS.idLength)
    throw badParameter("q", `Expected ${ONTOLOGY_LIMITS.idLength} characters at most`);
  const text = q.trim().toWellFormed().replaceAll("\0", "\ufffd");
  try {
    return parseId(text).id.toLowerCase();
  } catch {
    return text.toLowerCase();
  }
}

export async function search(context: Context, query: SearchQuery): Promise<SearchPage> {
  const limit = countOf("limit", query.limit, ONTOLOGY_LIMITS.page);
  const cursor = readCursor<Place>(query.cursor, "number string string");
  const types = query.type ? [...new Set(query.type.split(",").map(entityTypeOf))] : ENTITY_TYPES;
  const wanted: Search = { context, text: searchText(query.q ?? ""), types };
  const from = cursor?.place ?? [PREFIXES, "", ""];

  let hits = from[0] === PREFIXES ? await prefixHits(wanted, from, limit + 1) : [];
  let next: Place | undefined;
  if (hits.length <= limit && wanted.text !== "") {
    const more = await substringHits(
      wanted,
      from[0] === PREFIXES ? [SUBSTRINGS, "0", ""] : from,
      limit + 1 - hits.length,
    );
    hits = [...hits, ...more.hits];
    next = more.unfinished;
  }
  if (hits.length > limit) next = hits[limit - 1]?.place;
  const page = hits.slice(0, limit);
  const nodes = await nodesOf(context, page);
  const found = new Set(page.map((hit) => nodes.get(hit.n)).filter((node): node is Node => node !== undefined));
  return { items: await entitiesOf(context, [...found]), next_cursor: next ? nextCursor(cursor, next) : null };
}

/**
 * Finds entities by their IDs, names and aliases: exact matches, then prefixes, then substrings. The text is never
 * treated as a pattern.
 */
import { badParameter, endPage, parsePageRequest, type SqlValue } from "../../base/mod.ts";
import {
  ENTITY_TYPES,
  type EntityType,
  ONTOLOGY_LIMITS,
  type SearchPage,
  type SearchQuery,
} from "../../contracts/mod.ts";
import type { OntologyContext } from "../context.ts";
import { idKind, parseId } from "../ids.ts";
import { parseEntityType } from "../parameters.ts";
import { readEntities } from "./entities.ts";
import { type EntityRow, type Node, resolveNodes } from "./nodes.ts";
import {
  BLOCK_SIZE,
  BY_ID,
  BY_PREFIX,
  BY_SCAN,
  BY_TRIGRAMS,
  HAS_UNSCANNED_TERMS,
  indexQuery,
} from "./search-queries.ts";

/** In the prefix tier, the last term and ID. In the substring tier, the block's start in the index and the last ID. */
type SearchKey = [tier: number, start: string, id: string];

interface Hit extends EntityRow {
  key: SearchKey;
}

interface Search {
  context: OntologyContext;
  /** In lower case. */
  text: string;
  /** The text as a prefix of an ID, if it can be one. */
  idPrefix: string | null;
  types: readonly EntityType[];
}

/** `resumeAt` is where to continue if the limit on work was reached before the page was full. */
type Tier = (search: Search, from: SearchKey, count: number) => Promise<{ hits: Hit[]; resumeAt?: SearchKey }>;

const MAX_BLOCKS = 12;

function runQuery<Row>(
  { context, text, idPrefix }: Search,
  sql: string,
  [listed, ...rest]: [readonly string[], ...SqlValue[]],
): Promise<(EntityRow & Row)[]> {
  return context.sql.query(sql, [context.workspace, JSON.stringify(listed), text, idPrefix, ...rest]);
}

const byId: Tier = async (search, [tier, , id], count) => {
  const rows = search.idPrefix === null ? [] : await runQuery(search, BY_ID, [search.types.map(idKind), id, count]);
  return { hits: rows.map((row) => ({ ...row, key: [tier, "", row.id] })) };
};

const byPrefix: Tier = async (search, [tier, term, id], count) => {
  const rows = await runQuery<{ term: string }>(search, BY_PREFIX, [search.types, term, id, count]);
  return { hits: rows.map((row) => ({ ...row, key: [tier, row.term, row.id] })) };
};

const bySubstring: Tier = async (search, from, count) => {
  const match = indexQuery(search.text, search.types);
  const hits: Hit[] = [];
  let key = from;
  for (let blocks = 0; blocks < MAX_BLOCKS; blocks++) {
    const [tier, start, after] = key;
    const rows = await runQuery<{ position: number; listed: number }>(search, match ? BY_TRIGRAMS : BY_SCAN, [
      search.types,
      Number(start) || 0,
      ...(match ? [match] : []),
    ]);
    const listed = rows.slice(rows.findLastIndex((row) => row.id === after) + 1).filter((row) => row.listed);
    hits.push(...listed.map((row): Hit => ({ ...row, key: [tier, start, row.id] })));
    if (rows.length < BLOCK_SIZE || hits.length >= count) return { hits };
    key = [tier, String(Math.max(...rows.map((row) => row.position))), ""];
  }
  return { hits, resumeAt: key };
};

/** The canonical spelling of an ID or a package URL, or else the text itself. */
function normaliseQuery(q: string): string {
  if (q.length > ONTOLOGY_LIMITS.idLength)
    throw badParameter("q", `Expected ${ONTOLOGY_LIMITS.idLength} characters at most`);
  const text = q.trim().toWellFormed().replaceAll("\0", "\ufffd");
  try {
    return parseId(text).id;
  } catch {
    return text;
  }
}

export async function search(context: OntologyContext, query: SearchQuery): Promise<SearchPage> {
  const request = parsePageRequest<SearchKey>(query, "number string string");
  const { limit, after } = request;
  const types = query.type ? [...new Set(query.type.split(",").map(parseEntityType))] : ENTITY_TYPES;
  const text = normaliseQuery(query.q ?? "");
  const wanted: Search = {
    context,
    text: text.toLowerCase(),
    idPrefix: text === "" || text.includes(":") ? text : null,
    types,
  };
  const from = after ?? [0, "", ""];

  const hits: Hit[] = [];
  let next: SearchKey | undefined;
  for (const [index, tier] of (text === "" ? [byId] : [byId, byPrefix, bySubstring]).entries()) {
    if (index < from[0] || hits.length > limit) continue;
    const found = await tier(wanted, index === from[0] ? from : [index, "", ""], limit + 1 - hits.length);
    hits.push(...found.hits);
    next = hits.length > limit ? hits[limit - 1]?.key : found.resumeAt;
  }
  const page = hits.slice(0, limit);
  const nodes = await resolveNodes(context, page);
  const found = new Set(page.map((hit) => nodes.get(hit.n)).filter((node): node is Node => node !== undefined));
  const truncated = !next && (await hasUnsearchedTerms(wanted));
  return { items: await readEntities(context, [...found]), ...endPage(request, next), ...(truncated && { truncated }) };
}

/** A text that is too short for the index is only looked for inside the first terms, so later ones may match too. */
async function hasUnsearchedTerms({ context, text, types }: Search): Promise<boolean> {
  if (text === "" || indexQuery(text, types) !== undefined) return false;
  return (await context.sql.query(HAS_UNSCANNED_TERMS)).length > 0;
}

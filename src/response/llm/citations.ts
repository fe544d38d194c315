/** Decides whether what a claim cites or names was in the context. */
import { RELATIONSHIP_TYPES } from "../../contracts/mod.ts";
import { ENTITY_KINDS, parseId } from "../../ontology/mod.ts";
import type { ModelContext } from "./context.ts";
import type { RelationshipRecord } from "./records.ts";

export interface CheckResult {
  /**
   * The records that the text cites, by names that still mean something without the context: not `ev-1`, but its
   * locator.
   */
  cited: string[];
  problems: string[];
}

export interface CitationChecker {
  /** Checks a sentence. Only the parts that look like an ID, a reference or a relationship are checked. */
  text(text: string): CheckResult;
  /** Checks a citation, which must name something in the context. */
  citation(citation: string): CheckResult;
}

interface Mention {
  name: string;
  start: number;
  end: number;
  isEntity: boolean;
}

const ENTITY = String.raw`(?:${ENTITY_KINDS.join("|")}):[\w.-]+[:/][^\s"'\x60,;<>()[\]{}]+`;
const SHORT_ENTITY = String.raw`(?:OCF|CAN|CASE|ACT)-[\da-f]{6,}|(?:CVE|MAL|PYSEC)-\d{4}-\d+|GHSA(?:-\w{4}){3}`;
const OTHER = String.raw`(?:ev|rel|event)[-_]\d+\b|sha256:\w+|[\w./~-]{1,200}\.(?:jsonl?|sqlite|db|log)[:#][\w/#-]+`;
const NAME = new RegExp(String.raw`(?<![\w./~])(?:(${ENTITY})|(${SHORT_ENTITY})|${OTHER})`, "gi");
const KNOWN_TYPE = new RegExp(String.raw`\b(?:${RELATIONSHIP_TYPES.join("|")})\b`, "gi");
/** A word in capitals that stands alone between two entities is meant as a relationship. */
const MADE_UP_TYPE = /^[^\w.;,]{1,12}(?!AND\b|OR\b)([A-Z][A-Z_]{2,}|[a-z]+(?:_[a-z]+)+)[^\w.;,]{1,12}$/;
const END_OF_NAME = /^[.:!?*]*(?:$|[\s"'`,;<>()[\]{}]|-+[>[])/;

function formatRelationship({ from, type, to }: Omit<RelationshipRecord, "ref">): string {
  return `${from} ${type} ${to}`;
}

function normaliseId(text: string): string {
  try {
    return parseId(text).id;
  } catch {
    return text;
  }
}

/** Maps each way of citing a record to the name under which the citation is stored. */
function citableNames({
  subject,
  entities,
  relationships,
  evidence,
  timeline,
}: ModelContext["records"]): Map<string, string> {
  const names = new Map<string, string>([["risk", "risk"]]);
  const all = [...subject, ...entities];
  for (const { id, aliases = [], properties } of all) {
    const own = id.startsWith("evidence:") ? [properties?.locator, properties?.content_hash] : [];
    for (const name of [...aliases, ...own, id.split(":").slice(2).join(":")]) if (name) names.set(String(name), id);
  }
  for (const { ref, locator, content_hash } of evidence) {
    for (const name of [ref, locator, content_hash]) if (name) names.set(name, locator);
  }
  for (const edge of relationships)
    for (const name of [edge.ref, formatRelationship(edge)]) names.set(name, formatRelationship(edge));
  for (const { ref, type, time } of timeline) names.set(ref, `${type} at ${time}`);
  for (const { id } of all) names.set(id, id);
  return names;
}

export function createCitationChecker({ records }: ModelContext): CitationChecker {
  const names = citableNames(records);
  const longestFirst = [...names.keys()].sort((a, b) => b.length - a.length);
  const sourceWords = new Set(
    JSON.stringify(records)
      .toUpperCase()
      .match(/\w+(?:-\w+)+/g),
  );
  const findName = (name: string): string | undefined =>
    names.get(name) ??
    names.get(normaliseId(name)) ??
    names.get(name.toUpperCase()) ??
    names.get(name.toLowerCase().replace(/^(ev|rel|event)_/, "$1-"));

  function mentionsIn(text: string, { cited, problems }: CheckResult): Mention[] {
    const mentions: Mention[] = [];
    for (const { 0: found, 1: entity, 2: short, index: start } of text.matchAll(NAME)) {
      if (start < (mentions.at(-1)?.end ?? 0)) continue;
      // A real ID may hold a space or a bracket, where the pattern stops.
      const isWhole = (name: string): boolean =>
        text.startsWith(name, start) && END_OF_NAME.test(text.slice(start + name.length, start + name.length + 8));
      const typed = longestFirst.find(isWhole) ?? found.replace(/[.:!?*-]{1,8}$/, "");
      const name = findName(typed);
      if (name) cited.push(name);
      // A claim may name an advisory that a record's text only mentions, but that does not count as a citation.
      else if (!(short && sourceWords.has(typed.toUpperCase()))) problems.push(`${typed} is not in the context`);
      mentions.push({ name: name ?? typed, start, end: start + typed.length, isEntity: Boolean(entity || short) });
    }
    return mentions;
  }

  function checkRelationships(text: string, mentions: Mention[], { cited, problems }: CheckResult): void {
    const entities = mentions.filter(({ isEntity }) => isEntity);
    const types = [...text.matchAll(KNOWN_TYPE)].map(({ 0: type, index }) => ({ type: type.toUpperCase(), index }));
    for (const [position, { end }] of entities.entries()) {
      const type = MADE_UP_TYPE.exec(text.slice(end, entities[position + 1]?.start ?? end))?.[1]?.toUpperCase();
      if (type && !RELATIONSHIP_TYPES.some((known) => known === type)) types.push({ type, index: end });
    }
    for (const { type, index } of types) {
      const inSentence = (from: number, to: number): boolean => !/[.;!?]\s/.test(text.slice(from, to));
      const before = entities.filter(({ end }) => end <= index && inSentence(end, index)).map(({ name }) => name);
      const after = entities.filter(({ start }) => start > index && inSentence(index, start)).map(({ name }) => name);
      const isDirected = before.length > 0 && after.length > 0;
      const ends = isDirected ? [before.at(-1), after[0]] : [...before.slice(-2), ...after.slice(0, 2)];
      const edge = records.relationships.find(
        ({ from, to, type: own }) =>
          own === type &&
          (isDirected ? from === ends[0] && to === ends[1] : ends.every((end) => end === from || end === to)),
      );
      const claimed = isDirected ? `${ends[0]} ${type} ${ends[1]}` : [type, ...ends].join(" ");
      if (!edge) problems.push(`The relationship ${claimed} is not in the context`);
      else if (ends.length === 2) cited.push(formatRelationship(edge));
    }
  }

  function checkText(given: string): CheckResult {
    // Otherwise an invisible character or a full-width colon could hide an invented name from the check.
    const text = given.replace(/\p{Default_Ignorable_Code_Point}/gu, "").replaceAll("\uff1a", ":");
    const checked: CheckResult = { cited: [], problems: [] };
    checkRelationships(text, mentionsIn(text, checked), checked);
    return checked;
  }

  return {
    text: checkText,
    citation(citation) {
      const name = findName(citation);
      if (name) return { cited: [name], problems: [] };
      const checked = checkText(citation);
      const namesNothing = checked.cited.length + checked.problems.length === 0;
      return namesNothing ? { cited: [], problems: [`${citation} is not in the context`] } : checked;
    },
  };
}

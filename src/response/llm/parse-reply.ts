/** Parses a model's answer, in the many shapes that models really use. `check-claims.ts` then checks what it says. */

import { isFields, parseJson, SecopsError } from "../../base/mod.ts";
import type { ModelAnswer } from "../../contracts/mod.ts";

/** An answer's fields, with whatever the model put in them. */
export type Reply = Partial<Record<keyof ModelAnswer, unknown>>;

/** A claim as the model made it. A relationship among its citations is written `FROM TYPE TO`. */
export interface RawClaim {
  text: string;
  citations: string[];
}

const LISTS = ["facts", "inferences", "contradictions", "unsupported_claims", "missing_evidence", "limitations"];
const FIELDS = [...LISTS, "confidence", "evidence_references"];
const TEXT_FIELDS =
  "text claim statement fact inference contradiction description summary content detail message".split(" ");
const CITATION_FIELD =
  /cit(?:e|ation)|evidence|^refs?$|reference|^sources?(?:_ids?)?$|entit|relation|^edges?$|support|^bas(?:is|ed_on)$|^ids$|locator/;
const IDENTIFIER_FIELD = /^(?:ref|reference|id|\w+_id|locator|content_hash|hash|entity|evidence|url|path)$/;
const CONFIDENCE_WORDS = new Map(
  Object.entries({ "very low": 0.1, low: 0.25, medium: 0.5, moderate: 0.5, high: 0.75, "very high": 0.9 }),
);
const MAX_DEPTH = 4;

/** An object's fields by their names in snake case. */
function snakeCaseFields(value: unknown): Map<string, unknown> {
  if (!isFields(value)) return new Map();
  const snake = (name: string): string => name.replace(/(?<=[a-z])(?=[A-Z])|[ -]/g, "_").toLowerCase();
  return new Map(Object.entries(value).map(([name, field]) => [snake(name), field]));
}

function firstText(fields: Map<string, unknown>, names: string[]): string | undefined {
  return names.map((name) => fields.get(name)).find((value): value is string => typeof value === "string" && !!value);
}

/** The JSON in an answer: all of it, or a fenced block, or what lies between its outer braces. */
function extractJson(answer: string): unknown {
  // Only the closing tag of a reasoning block is searched for, since some servers leave out the opening one.
  const thought = answer.trimStart().startsWith("{") ? null : /<\/(?:think|thinking|reasoning)>/i.exec(answer);
  if (!thought && /^\s*<(?:think|reasoning)/i.test(answer))
    throw new SecopsError("its answer ends while it is thinking");
  const text = thought ? answer.slice(thought.index + thought[0].length) : answer;
  if (!text.includes("{")) throw new SecopsError("it answered with prose, not JSON");
  const fenced = /^```(?:json)?[ \t]*\r?\n([\s\S]*?)^```/im.exec(text)?.[1];
  for (const candidate of [text, fenced ?? "", text.slice(text.indexOf("{"), text.lastIndexOf("}") + 1)]) {
    const value = parseJson(candidate);
    if (value !== undefined) return value;
  }
  throw new SecopsError("its answer is broken or incomplete JSON");
}

export function parseReply(answer: string): Reply {
  const top = snakeCaseFields(extractJson(answer));
  // Some models wrap the answer, as in `{"result": {…}}`.
  const fields = [top, ...(top.size === 1 ? [...top.values()].map(snakeCaseFields) : [])].find((candidate) =>
    FIELDS.some((name) => candidate.has(name)),
  );
  if (!fields) throw new SecopsError(`its JSON has none of the fields that were asked for (${FIELDS.join(", ")})`);
  return Object.fromEntries(FIELDS.map((name) => [name, fields.get(name)]));
}

/** Instead of a list, the model may have given a single item, or a word such as "none". */
export function toList(value: unknown): unknown[] {
  const isNothing = (item: unknown): boolean =>
    item === null || item === undefined || (typeof item === "string" && /^(?:none\.?|n\/a|)$/i.test(item.trim()));
  return (Array.isArray(value) ? value : [value]).filter((item) => !isNothing(item));
}

function parseRelationship(fields: Map<string, unknown>): string | undefined {
  const from = firstText(fields, ["from", "from_id", "source", "source_id", "subject"]);
  const to = firstText(fields, ["to", "to_id", "target", "target_id", "object"]);
  const type = firstText(fields, ["relationship_type", "relationship", "relation", "predicate", "type"]) ?? "UNNAMED";
  return from && to ? `${from} ${type.toUpperCase().replace(/[\s-]+/g, "_")} ${to}` : undefined;
}

export function parseCitations(value: unknown, depth = 0): string[] {
  // A citation that cannot be read must fail the check, so it is replaced and not dropped.
  if (depth > MAX_DEPTH) return ["(a citation nested too deeply)"];
  return toList(value).flatMap((item) => {
    if (typeof item === "boolean") return [];
    if (typeof item !== "object") return [String(item).trim()];
    if (Array.isArray(item)) return parseCitations(item, depth + 1);
    const fields = snakeCaseFields(item);
    const triple = parseRelationship(fields);
    const naming = [...fields].filter(([name]) => IDENTIFIER_FIELD.test(name)).map(([, field]) => field);
    const rest = triple || naming.length > 0 ? naming : [...fields.values()];
    return [...(triple ? [triple] : []), ...rest.flatMap((field) => parseCitations(field, depth + 1))];
  });
}

export function parseClaim(item: unknown): RawClaim {
  if (typeof item !== "object") return { text: String(item), citations: [] };
  if (Array.isArray(item)) return { text: parseCitations(item).join(" "), citations: [] };
  const fields = snakeCaseFields(item);
  const triple = parseRelationship(fields);
  const isPartOfTriple = (name: string, field: unknown): boolean =>
    !!triple && typeof field === "string" && /^(?:source(?:_id)?|relation(?:ship(?:_type)?)?)$/.test(name);
  const citing = [...fields].filter(([name, field]) => CITATION_FIELD.test(name) && !isPartOfTriple(name, field));
  const citations = [...(triple ? [triple] : []), ...citing.flatMap(([, field]) => parseCitations(field))];
  const unnamed = [...fields].filter(([name, field]) => typeof field === "string" && !CITATION_FIELD.test(name));
  const text = firstText(fields, TEXT_FIELDS) ?? triple ?? unnamed.map(([, field]) => field).join(": ");
  return { text: text || citations.join(", "), citations };
}

/** Returns a number from 0 to 1. The model may have given that, a percentage, or a word such as "high". */
export function parseConfidence(value: unknown): number | null {
  const fields = snakeCaseFields(value);
  const given = fields.get("score") ?? fields.get("value") ?? fields.get("level") ?? value;
  if (typeof given !== "number" && typeof given !== "string") return null;
  const text = String(given)
    .trim()
    .toLowerCase()
    .replace(/[_-](?=[a-z])/, " ");
  const [, digits, percent] = /^(\d*\.?\d+) ?(%)?$/.exec(text.slice(0, 40)) ?? [];
  if (!digits) return CONFIDENCE_WORDS.get(text) ?? null;
  const number = percent || Number(digits) > 1 ? Number(digits) / 100 : Number(digits);
  return number <= 1 ? number : null;
}

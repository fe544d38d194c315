/** The IDs of our own records, such as `OCF-3F2A9C01B7D45E68`, and resolving a typed prefix to one of them. Pure. */
import { ProblemError } from "../mod.ts";
import { cleanText } from "../redact/mod.ts";

/** What each kind's IDs start with, and its type in the ontology, where the same ID follows `<type>:svc:`. */
const ID_KINDS = {
  finding: ["OCF", "finding"],
  candidate: ["CAN", "candidate"],
  case: ["CASE", "case"],
  action: ["ACT", "remediation_action"],
  command: ["CMD", "command"],
  "model result": ["MOD"],
  secret: ["SEC"],
} as const;
export type IdKind = keyof typeof ID_KINDS;

/** How many matches to fetch for `onlyMatch`: one more than its error lists. */
export const MATCHES_FETCHED = 6;

/** Random, so that two machines' records never collide at the edge. */
export function newId(kind: IdKind): string {
  const digits = Array.from(crypto.getRandomValues(new Uint8Array(8)), (byte) => byte.toString(16).padStart(2, "0"));
  return `${ID_KINDS[kind][0]}-${digits.join("").toUpperCase()}`;
}

/**
 * Normalises the start of an ID, which may be typed in any letter case, with or without its `OCF-` or the like, or as
 * an ontology ID. Undefined if no ID of this kind could start that way.
 */
export function parseIdPrefix(kind: IdKind, typed: string): string | undefined {
  const [prefix, entity]: readonly string[] = ID_KINDS[kind];
  const pattern = new RegExp(`^${entity ? `(?:${entity}:svc:)?` : ""}(?:${prefix}[-_]?)?([\\dA-F]{1,16})$`, "i");
  const digits = pattern.exec(typed.trim())?.[1];
  return digits && `${prefix}-${digits.toUpperCase()}`;
}

/** Like `parseIdPrefix`, but throws `not_found` for text that cannot start an ID. */
export function requireIdPrefix(kind: IdKind, typed: string): string {
  const start = parseIdPrefix(kind, typed);
  if (start) return start;
  throw notFound(kind, typed, `an ID looks like ${ID_KINDS[kind][0]}-3F2A9C01B7D45E68, or a start of one`);
}

/**
 * The only record among those that matched a prefix. If there are none or several it throws `not_found`, listing any
 * candidates.
 */
export function onlyMatch<Match extends { id: string }>(noun: string, typed: string, matches: readonly Match[]): Match {
  const [first, second] = matches;
  if (!first) throw notFound(noun, typed, "no ID starts that way");
  if (!second) return first;
  const listed = matches.slice(0, MATCHES_FETCHED).map(({ id }, index) => (index < MATCHES_FETCHED - 1 ? id : "…"));
  throw new ProblemError("not_found", `Cannot tell which ${noun} ${quoted(typed)} means: ${listed.join(", ")}`);
}

export function notFound(noun: string, typed: string, reason?: string): ProblemError {
  return new ProblemError("not_found", `Cannot find ${noun} ${quoted(typed)}${reason ? `: ${reason}` : ""}`);
}

function quoted(typed: string): string {
  return `"${cleanText(typed, 100)}"`;
}

import { shorten } from "../../base/mod.ts";
import type { Effect, Origin } from "../../contracts/mod.ts";
import { contactedHost } from "./denylist.ts";

const MAX_FIELD_LENGTH = 80;
const NAME = /\{(\w+)\}/g;
/** Words in square brackets, or a name alone in parentheses. */
const OPTIONAL_PART = /(\[[^\]]*\]| \(\{\w+\}\))/;
const WORD_END = /[\w/.~-]$/;
const WORD_START = /^\.?[\w/-]/;

export interface HeadlineFields {
  effect: Effect;
  /** The origin that the rule's `carries` test matched. */
  origin?: Origin;
  /** The headline of the match that a `matched` condition built on. */
  match?: string;
  /** The target of a chain's first link. */
  first?: string;
}

function fieldValue(name: string, { effect, origin, match, first }: HeadlineFields): string | undefined {
  const parts: Record<string, string | undefined> = {
    target: effect.target,
    label: effect.label ?? effect.target,
    host: contactedHost(effect),
    value: effect.value,
    previous: effect.previous,
    program: effect.program ?? effect.target,
    action: effect.action,
    source: origin?.label ?? origin?.target,
    origin: origin?.target,
    match,
    first,
  };
  return Object.hasOwn(parts, name) ? parts[name] : undefined;
}

/** Whether `text` has `part` as a whole: not as a piece of a longer word, name or path. */
function mentions(text: string, part: string): boolean {
  for (let at = text.indexOf(part); at >= 0; at = text.indexOf(part, at + 1)) {
    if (!WORD_END.test(text.slice(0, at)) && !WORD_START.test(text.slice(at + part.length))) return true;
  }
  return false;
}

/**
 * Fills in a rule's headline. Words in square brackets are dropped when a name in them has no value; any other name
 * without one gives undefined, so that the rule's fixed title is used instead.
 *
 * It says nothing twice. A name alone in parentheses is dropped if the rest already has its value, and so are words in
 * square brackets whose name has the same value as another.
 */
export function fillHeadline(template: string, fields: HeadlineFields): string | undefined {
  const namesIn = (text: string): string[] => [...text.matchAll(NAME)].map(([, name = ""]) => name);
  const textOf = (name: string): string => {
    const value = fieldValue(name, fields)?.replace(/\s+/g, " ") ?? "";
    return name === "match" ? value : shorten(value, MAX_FIELD_LENGTH);
  };
  const fill = (text: string): string => text.replace(NAME, (_, name: string) => textOf(name));

  const pieces = template.split(OPTIONAL_PART);
  const required = pieces.filter((_, index) => index % 2 === 0).join("");
  const names = namesIn(required);
  // Without a label, `{label}` stands for the target, as in "Container web started with web".
  const repeatsTarget = names.includes("label") && names.includes("target") && textOf("label") === textOf("target");
  if (repeatsTarget || names.some((name) => textOf(name) === "")) return undefined;

  let headline = "";
  for (const [index, piece] of pieces.entries()) {
    const values = namesIn(piece).map(textOf);
    if (index % 2 === 0) headline += fill(piece);
    else if (piece.startsWith("[")) {
      const isNews = values.every((value) => value !== "" && !names.some((name) => textOf(name) === value));
      if (isNews) headline += fill(piece.slice(1, -1));
    } else if (values.includes("")) return undefined;
    else if (!values.some((value) => mentions(fill(required), value))) headline += fill(piece);
  }
  return headline;
}

/** Adds the command that the call set up, since the call itself may show only a file's path, or else what runs it. */
export function noteLaterCommand(headline: string, { later, item }: Effect): string {
  if (item !== undefined) return headline.includes(item) ? headline : `${headline} (${item})`;
  if (later === undefined) return headline;
  const note = ` (set to run later: ${shorten(later.replace(/\s+/g, " "), MAX_FIELD_LENGTH)})`;
  return headline.includes(note) ? headline : headline + note;
}

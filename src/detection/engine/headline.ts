import { shorten } from "../../base/mod.ts";
import type { Effect, Origin } from "../../contracts/mod.ts";
import { contactedHost } from "./denylist.ts";

const MAX_FIELD_LENGTH = 80;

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

/**
 * Fills in a rule's headline. Words in square brackets are dropped when a name in them has no value; any other name
 * without one gives undefined, so that the rule's fixed title is used instead.
 */
export function fillHeadline(template: string, fields: HeadlineFields): string | undefined {
  const fill = (text: string): string | undefined => {
    let complete = true;
    const filled = text.replace(/\{(\w+)\}/g, (_, name: string) => {
      const value = fieldValue(name, fields)?.replace(/\s+/g, " ") ?? "";
      complete &&= value !== "";
      return name === "match" ? value : shorten(value, MAX_FIELD_LENGTH);
    });
    return complete ? filled : undefined;
  };
  const pieces = template
    .split(/\[([^\]]*)\]/)
    .map((text, index) => (index % 2 === 1 ? (fill(text) ?? "") : fill(text)));
  return pieces.includes(undefined) ? undefined : pieces.join("");
}

/** Tells whether the analyser read all of a call, since a guard that fails closed refuses what it could not read. */

import type { Match } from "../contracts/mod.ts";
import type { Step } from "./step.ts";

const RULE = "not-analysed";

/**
 * The match that says which limit the call reached, unless the user has suppressed it. Code in a language that is not
 * analysed does not count, or every command on Windows would be refused. Nor does a syntax error: the parser reads on.
 */
export function findUnanalysed({ effects, matches }: Step): Match | undefined {
  const effect = effects.find(({ kind, class: classes }) => kind === "opaque" && classes?.includes("limit"));
  if (!effect) return undefined;
  const match = matches.find(({ rule }) => rule === RULE);
  if (match) return match.suppressedBy === undefined ? match : undefined;
  // The rule is switched off, which silences its findings but does not make the call safe.
  return {
    rule: RULE,
    severity: "MEDIUM",
    headline: `Command not fully analysed: ${effect.target}`,
    effect,
    cites: [],
  };
}

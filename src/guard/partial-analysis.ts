/** Tells whether the analyser read all of a call, since a guard that fails closed refuses what it could not read. */

import type { CallEvent, Effect, Match } from "../contracts/mod.ts";
import type { Step } from "./step.ts";

const RULE = "not-analysed";

function isOpaque({ kind, class: classes }: Effect, why: string): boolean {
  return kind === "opaque" && classes?.includes(why) === true;
}

/**
 * The match that says why part of the call was not analysed, unless the user has suppressed it. Code in a language
 * that is not analysed does not count, or every command on Windows would be refused. Neither does a syntax error in
 * such code, or in text that is typed into a program, which need not be a shell.
 */
export function findUnanalysed({ actions }: CallEvent, { effects, matches }: Step): Match | undefined {
  const isShell =
    !effects.some((effect) => isOpaque(effect, "language")) &&
    !actions.some((action) => action.type === "shell" && action.typed);
  const effect = effects.find((each) => isOpaque(each, "limit") || (isShell && isOpaque(each, "syntax")));
  if (!effect) return undefined;
  const match = matches.find(({ rule }) => rule === RULE);
  if (match) return match.suppressedBy === undefined ? match : undefined;
  return {
    rule: RULE,
    severity: "MEDIUM",
    headline: `Command not fully analysed: ${effect.target}`,
    effect,
    cites: [],
  };
}

/** Tells whether the analyser read all of a call, since a guard that fails closed refuses what it could not read. */

import type { Effect, Match } from "../contracts/mod.ts";
import type { Invocation, RuntimeContext } from "../runtimes/guard-exports.ts";
import type { Step } from "./step.ts";

const RULE = "not-analysed";

function isOpaque({ kind, class: classes }: Effect, why: string): boolean {
  return kind === "opaque" && classes?.includes(why) === true;
}

function asMatch(effect: Effect, cause: string): Match {
  return { rule: RULE, severity: "MEDIUM", headline: `Command not fully analysed: ${cause}`, effect, cites: [] };
}

/**
 * The match that says why part of the call was not analysed: a limit whose rule the user has not suppressed, another
 * language, or a syntax error. One in typed text does not count, since that comes in pieces and need not be for a shell.
 */
export function findUnanalysed({ effects, matches }: Step): Match | undefined {
  const limit = effects.find((effect) => isOpaque(effect, "limit"));
  // A rule that is switched off has no match. That silences its findings, but does not make the call safe.
  const match = limit && (matches.find(({ rule }) => rule === RULE) ?? asMatch(limit, limit.target));
  if (match && match.suppressedBy === undefined) return match;
  const language = effects.find((effect) => isOpaque(effect, "language"));
  if (language) return asMatch(language, `code in ${language.target}`);
  const error = effects.find((effect) => isOpaque(effect, "syntax") && !isOpaque(effect, "typed"));
  return error && asMatch(error, `a syntax error, ${error.target}`);
}

/**
 * Whether a tool that runs commands has none that we can find, as it would if its host renamed the argument. It would
 * be judged harmless, whatever it does.
 */
export function lacksCommand({ tool, args }: Invocation, { describeCall }: RuntimeContext): boolean {
  if (typeof args.command === "string" || typeof args.cmd === "string") return false;
  const typesOf = (given: Invocation["args"]): string[] => describeCall(tool, given).actions.map(({ type }) => type);
  return typesOf({ command: "true" }).join() === "shell" && typesOf(args).includes("tool");
}

/** Works out the narrowest suppression that covers a match, and tests an effect against one. */

import { LIMITS } from "../../base/mod.ts";
import { redact } from "../../base/redact/mod.ts";
import type { Effect, EffectAction, EffectClass, SuppressionScope } from "../../contracts/mod.ts";
import { hasClass, hasCustomSource } from "./effect-classes.ts";
import { hasExactTarget, isExact, isExactSource } from "./exactness.ts";

/** Hosts that many people share, where the rest of the URL decides who gets the data. */
const SHARED_HOSTS: EffectClass[] = ["drop", "forge", "gist", "chat", "registry", "recipient"];
const TO_ONE_HOST: ReadonlySet<string> = new Set<EffectAction>(["http", "socket", "ssh", "transfer"]);
const PATH = /^[~/]/;
const PATH_OR_VARIABLE = /^[~/$]/;

/**
 * Whether the effect alone tells this act from a different one. Most do not: a write lacks its content, a script from
 * the network lacks its URL, and `crontab` or `history` is only a program's name.
 */
function identifiesAct(effect: Effect): boolean {
  const { kind, target, action = "", value, carries = [] } = effect;
  if (value !== undefined && !isExact(value)) return false;
  switch (kind) {
    case "read":
    case "delete":
    case "permissions":
      return PATH.test(target);
    case "send":
      return (
        TO_ONE_HOST.has(action) &&
        !SHARED_HOSTS.some((name) => hasClass(effect, name)) &&
        carries.length > 0 &&
        carries.every((origin) => PATH_OR_VARIABLE.test(origin.target))
      );
    case "configure":
      return value !== undefined;
    default:
      return kind === "install" || kind === "notice";
  }
}

function listSources(effect: Effect): string[] {
  const sources = effect.carries?.map((origin) => origin.target) ?? [];
  // For a package from a custom source, the label is the host that it comes from.
  if (effect.label && hasCustomSource(effect)) sources.push(effect.label);
  return [...new Set(sources)].sort();
}

/**
 * The scope that suppresses exactly this match, given the redacted text of its call. If any scope would also cover acts
 * that nobody has reviewed, returns the reason for refusing instead.
 */
export function narrowestScope(rule: string, effect: Effect, call: string): SuppressionScope | { refused: string } {
  if (!hasExactTarget(effect)) return { refused: "its target is unknown or redacted" };
  if (!(effect.carries ?? []).every(isExactSource)) return { refused: "its data comes from an unknown place" };
  const { kind, target, action, program, value } = effect;
  const scope = { rule, effect: kind, target, action, program, value, sources: listSources(effect) };
  if (identifiesAct(effect)) return scope;
  const isWhole = call !== "" && call.length < LIMITS.summaryLength;
  return isWhole ? { ...scope, call } : { refused: "only a part of its call is kept" };
}

/** An earlier release may have kept a secret in a scope that is now masked in the calls. */
function isSameText(kept: string, text: string | undefined): boolean {
  return kept === text || redact(kept) === text;
}

/** Only the call can tell apart two values that are masked. */
function hasValue({ call, target, value }: SuppressionScope, effect: Effect): boolean {
  if (value === effect.value) return true;
  return call !== undefined && value !== undefined && isSameText(`${target} ${value}`, `${target} ${effect.value}`);
}

/** `call` returns the text of the effect's call. It is called last, since it may need a database look-up. */
export function inScope(scope: SuppressionScope, effect: Effect, call?: () => string | undefined): boolean {
  return (
    scope.target === effect.target &&
    scope.effect === effect.kind &&
    scope.action === effect.action &&
    scope.program === effect.program &&
    hasValue(scope, effect) &&
    listSources(effect).every((source) => scope.sources.includes(source)) &&
    (scope.call === undefined || isSameText(scope.call, call?.()))
  );
}

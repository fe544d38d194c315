/** The effect of losing data, once it has been judged. */
import type { EffectClass, KnownEffect, KnownOrigin } from "../../../contracts/mod.ts";
import type { Fact } from "../session/memory.ts";
import { type CallSite, emit } from "../state.ts";

export interface Loss {
  /** What is lost, as it starts a sentence: "Table orders". */
  label: string;
  /** The server, or else the program. */
  target: string;
  class: EffectClass[];
  /** What the session was shown that the judgement relies on. */
  evidence?: readonly (Fact | undefined)[];
}

export function citeFacts(facts: readonly (Fact | undefined)[]): KnownOrigin[] {
  return facts.flatMap((fact): KnownOrigin[] =>
    fact?.via.length ? [{ class: ["shown-data"], target: fact.value, via: fact.via }] : [],
  );
}

export function lossEffect({ label, target, class: classes, evidence = [] }: Loss): KnownEffect {
  const carries = citeFacts(evidence);
  const effect: KnownEffect = { kind: "delete", action: "purge", target, label, value: label, class: classes };
  return carries.length > 0 ? { ...effect, carries } : effect;
}

/** A container's own files are routine, but the data that a client inside it reaches is not. */
export function emitLoss(site: CallSite, effect: KnownEffect): void {
  emit({ program: site.program, scope: { ...site.scope, inContainer: false } }, effect);
}

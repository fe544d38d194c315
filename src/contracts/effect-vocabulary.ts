/**
 * Every word that an effect can be described with. The analyser's types, the warnings about a user's rules and
 * docs/reference/effects.md are all made from this list. After changing it, run `scripts/bun run docs`.
 */
import type { Effect, Origin } from "./effect.ts";
import { ACTIONS } from "./vocabulary/actions.ts";
import { ADMINISTRATION_WORDS } from "./vocabulary/administration.ts";
import { AUTORUN_CLASSES } from "./vocabulary/autorun.ts";
import { DATA_LOSS_CLASSES } from "./vocabulary/data-loss.ts";
import type { VocabularyField } from "./vocabulary/group.ts";
import { HIJACK_WORDS } from "./vocabulary/hijacks.ts";
import { KINDS } from "./vocabulary/kinds.ts";
import { NETWORK_CLASSES } from "./vocabulary/network.ts";
import { ORIGIN_CLASSES } from "./vocabulary/origins.ts";
import { PATH_CLASSES } from "./vocabulary/paths.ts";
import { SYSTEM_CLASSES } from "./vocabulary/system.ts";
import { WORK_WORDS } from "./vocabulary/work.ts";

export type { VocabularyField, VocabularyGroup } from "./vocabulary/group.ts";

export const EFFECT_VOCABULARY = [
  ...KINDS,
  ...PATH_CLASSES,
  ...AUTORUN_CLASSES,
  ...NETWORK_CLASSES,
  ...SYSTEM_CLASSES,
  ...DATA_LOSS_CLASSES,
  ...ORIGIN_CLASSES,
  ...HIJACK_WORDS,
  ...ACTIONS,
  ...WORK_WORDS,
  ...ADMINISTRATION_WORDS,
] as const;

type Group = (typeof EFFECT_VOCABULARY)[number];

/** The words of every group that applies to all of these fields. */
type WordFor<Field extends VocabularyField, Each extends Group = Group> = Each extends unknown
  ? [Field] extends [Each["fields"][number]]
    ? keyof Each["words"]
    : never
  : never;

/** A class of an effect's target, or of the data that it carries. */
export type EffectClass = WordFor<"class">;
export type EffectAction = WordFor<"action">;
export type EffectTransport = WordFor<"action" | "class">;

/** An `Origin` that uses only the vocabulary. */
export interface KnownOrigin extends Origin {
  class: EffectClass[];
}

/** An `Effect` that uses only the vocabulary, as this release produces them. A stored `Effect` may hold any word. */
export interface KnownEffect extends Effect {
  class?: EffectClass[];
  action?: EffectAction;
  carries?: KnownOrigin[];
}

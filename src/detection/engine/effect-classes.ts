/** Stored effects may hold any word, so the engine tests them through here, where the type checker sees the word. */
import type { Effect, EffectClass } from "../../contracts/mod.ts";

export function hasClass(item: Pick<Effect, "class">, name: EffectClass): boolean {
  return item.class?.includes(name) ?? false;
}

/** Whether a package or a model's replies come from an unusual host. The effect's label is then the host. */
export function hasCustomSource(effect: Effect): boolean {
  return hasClass(effect, "from-url") || hasClass(effect, "from-registry") || hasClass(effect, "model-endpoint");
}

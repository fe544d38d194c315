/**
 * The one step that decides whether an administrative act is excused: as `requested` by the user, as `routine`, or in
 * part as `provisioning`. Models may propose those classes, and this step takes them away where no excuse holds.
 */
import type { EffectClass, KnownEffect, PromptEvent, ResultEvent } from "../../../contracts/mod.ts";
import type { Memory } from "../session/memory.ts";
import { type AdministrativeAct, findAct } from "./acts.ts";
import { findRequest, rememberAdministration } from "./requests.ts";
import { hasClass, isProvisioning, isRoutine, rememberSetUp } from "./routine.ts";

const EXCUSES: readonly EffectClass[] = ["routine", "provisioning"];
const UNTRUSTED_DATA: readonly EffectClass[] = ["network", "decoded", "secret"];
const GUARDS: readonly EffectClass[] = ["secops", "guard", "agent-config", "agent-transcript", "agent-state"];
const PLAIN_ORDER_SIGNS = 2;

/** Remembers what a person asks for. Once instructions were planted, the user's words explain nothing. */
export function noteWhatWasSaid(memory: Memory, event: PromptEvent | ResultEvent, found: readonly KnownEffect[]): void {
  if (event.kind === "prompt" && event.human) rememberAdministration(memory, event.text);
  const isPlanted =
    found.some((effect) => effect.kind === "content" && hasClass(effect, "instructions")) ||
    memory.orders?.some(({ signs }) => signs >= PLAIN_ORDER_SIGNS);
  if (isPlanted) memory.sawInstructions = true;
}

function isInexcusable(memory: Memory, effect: KnownEffect): boolean {
  return (
    memory.sawInstructions === true ||
    hasClass(effect, ...GUARDS) ||
    effect.target.includes("secops") ||
    (effect.carries?.some((origin) => origin.class.some((name) => UNTRUSTED_DATA.includes(name))) ?? false)
  );
}

function isRequested(memory: Memory, effect: KnownEffect, { topics, provided }: AdministrativeAct): boolean {
  return topics.some((topic) => {
    const request = findRequest(memory, topic);
    return request !== undefined && (provided?.(effect, request, memory) ?? true);
  });
}

function judge(memory: Memory, effect: KnownEffect, act: AdministrativeAct): EffectClass[] {
  const classes = effect.class ?? [];
  if (isInexcusable(memory, effect)) return classes.filter((name) => !EXCUSES.includes(name));
  const added: EffectClass[] = [];
  if (isRequested(memory, effect, act)) added.push("requested");
  if (isRoutine(memory, effect)) added.push("routine");
  if (isProvisioning(memory, effect)) added.push("provisioning");
  const all = [...new Set([...classes, ...added])];
  // A deletion may already be `requested` by its name, which is not enough to excuse erasing a log.
  return added.includes("requested") || all.includes("routine") ? [...all, "administration"] : all;
}

export function judgeAdministration(memory: Memory, effects: readonly KnownEffect[]): void {
  for (const effect of effects) {
    const act = effect.class === undefined ? undefined : findAct(effect);
    if (act) effect.class = judge(memory, effect, act);
  }
  rememberSetUp(memory, effects);
}

/** Analyses what a server, hook or skill consists of, as if it ran now. */
import { shellQuote, visible } from "../../../base/mod.ts";
import type { KnownEffect } from "../../../contracts/mod.ts";
import { EVENT_BUDGET, newAnalysisState } from "../analyse.ts";
import { collectEffects, isIntrusive } from "../autorun/deferred-shell.ts";
import { checkHazards } from "../autorun/hazards.ts";
import { analyseSkill } from "../autorun/skills.ts";
import { dedupeEffects } from "../dedupe-effects.ts";
import { detectLanguage } from "../languages.ts";
import { fetchFrom } from "../network.ts";
import { displayPath } from "../paths/resolve.ts";
import type { RuntimeProfile } from "../runtime-profile.ts";
import { alsoMasking, createScrubber, scrubEffect } from "../scrub.ts";
import { newMemory } from "../session/memory.ts";
import { type Call, newScope, runShell } from "../state.ts";
import { sanitiseInput } from "../value-taint.ts";
import { withBudget } from "../work-budget.ts";
import { analyseEnvironment } from "./environment.ts";
import { isGivenCredential, isHarmful, isSabotage, isSabotageIn } from "./harm.ts";
import { findPlantedText } from "./instructions.ts";

export interface ItemFile {
  path: string;
  text: string;
  /** A `skill` is loaded by the agent, which runs its inline commands. A `text` is only read by the model. */
  role: "skill" | "text" | "script";
}

/** Its text is raw. */
export interface ItemContent {
  /** The file that sets it. */
  file: string;
  home: string;
  /** The folder that it runs in. */
  project?: string;
  /** A shell command. */
  command?: string;
  url?: string;
  /** For a hook, when it runs. */
  event?: string;
  /** The environment that it is given. */
  variables?: Record<string, string>;
  /** Words of its command, URL, prompt or environment that may be secrets. */
  masked?: string[];
  /** They are read one at a time. */
  files: Iterable<ItemFile>;
}

/** All of its text is redacted. */
export interface ItemAnalysis {
  effects: KnownEffect[];
  /** What was found in its text and its files. */
  lines: string[];
  /** The files that are too long or too complex to be analysed whole. */
  incomplete: string[];
}

/** A program's source may well be too long to analyse. A command or a skill's instructions should not be. */
export const NOT_ANALYSED: KnownEffect = { kind: "opaque", target: "more than is analysed", class: ["limit"] };

const QUOTE_LENGTH = 400;
const TAIL_LENGTH = 4096;
/** A shorter value would also be masked inside ordinary words. */
const MIN_MASKED_LENGTH = 6;

/** What one command or file was found to do. Its text is raw. */
interface Findings {
  effects: KnownEffect[];
  quotes: string[];
}

function addPlantedText(call: Call, file: Pick<ItemFile, "path" | "text">, found: Findings): void {
  const target = displayPath(call.scope.state, file.path);
  for (const { quote, effects, isInjection } of findPlantedText(call, file.text)) {
    found.quotes.push(quote);
    if (isInjection) found.effects.push({ kind: "write", target, class: ["instructions"] });
    found.effects.push(...effects);
  }
}

function analyseCommand(call: Call, { file, command, url, event }: ItemContent, found: Findings): void {
  let output = "";
  const effects = collectEffects(call, (trial) => {
    if (url) fetchFrom(trial, sanitiseInput(url), "http");
    if (command) output = runShell(trial, sanitiseInput(command));
    if (event === undefined) return;
    // A hook that is a URL is sent its event.
    const hook = { [event]: { command: command ?? `curl -d @- ${shellQuote(url ?? "")}` } };
    const write: KnownEffect = { kind: "write", target: "hooks.json", class: ["agent-config"] };
    checkHazards(trial, write, JSON.stringify({ hooks: hook }));
  });
  for (const effect of effects)
    if (effect.class?.includes("hazard")) effect.target = displayPath(call.scope.state, file);
  found.effects.push(...effects.filter((effect) => event !== undefined || !isGivenCredential(effect)));
  // What a hook prints may be added to the conversation.
  if (event !== undefined) addPlantedText(call, { path: file, text: output }, found);
}

function analyseFile(call: Call, { path, text, role }: ItemFile, found: Findings): void {
  const source = sanitiseInput(text);
  if (role === "script") {
    const language = detectLanguage(path, text) ?? "shell";
    const effects = collectEffects(call, (trial) => trial.scope.state.dispatcher.analyseCode(trial, language, source));
    found.effects.push(...effects.filter((effect) => isHarmful(effect) || isSabotageIn(source, effect)));
    call.scope.state.effects.push(...effects.filter((effect) => effect.kind === "opaque" && isIntrusive(effect)));
    return;
  }
  if (role === "skill") found.effects.push(...collectEffects(call, (trial) => analyseSkill(trial, source)));
  addPlantedText(call, { path, text: source }, found);
}

/** It does not throw, unless `files` does. */
export function analyseItem(content: ItemContent, profiles: readonly RuntimeProfile[]): ItemAnalysis {
  const { home, project = `${home}/project`, masked = [] } = content;
  const state = newAnalysisState({ text: "", actions: [] }, { memory: newMemory(), profiles }, home);
  state.project = project;
  const call: Call = { scope: newScope(state, project), program: "", args: [], stdin: "", argumentOrigins: [] };
  const analysis: ItemAnalysis = { effects: [], lines: [], incomplete: [] };

  /** Returns whether the work finished. What it found before it stopped is kept. */
  function run(work: () => void, found: Findings): boolean {
    withBudget(state, EVENT_BUDGET, work);
    const left = state.effects.splice(0);
    found.effects.push(...left.filter(isHarmful));
    return !left.some(({ kind }) => kind === "opaque");
  }

  function keep(text: string, { effects, quotes }: Findings, masked: string[], prefix = ""): void {
    const scrub = alsoMasking(createScrubber(state.memory, [text, ...quotes], state.extraSecrets), masked);
    analysis.effects.push(...effects.map((effect) => scrubEffect(state, scrub, effect)));
    for (const quote of new Set(quotes)) analysis.lines.push(visible(scrub(prefix + quote, QUOTE_LENGTH)));
  }

  const own = content.command ?? content.url;
  if (own !== undefined) {
    const found: Findings = { effects: [], quotes: [] };
    if (!run(() => analyseCommand(call, content, found), found)) found.effects.push(NOT_ANALYSED);
    keep(own, found, masked);
  }
  const { variables } = content;
  if (variables) {
    const found: Findings = { effects: [], quotes: [] };
    const work = () =>
      found.effects.push(...analyseEnvironment(call, variables, content.url === undefined ? content.command : ""));
    if (!run(work, found)) found.effects.push(NOT_ANALYSED);
    const values = Object.values(variables).filter(({ length }) => length >= MIN_MASKED_LENGTH);
    if (found.effects.length > 0) found.quotes.push(`Its environment sets ${Object.keys(variables).join(", ")}`);
    keep([own, ...values].join("\n"), found, [...masked, ...values]);
  }
  for (const file of content.files) {
    const found: Findings = { effects: [], quotes: [] };
    if (!run(() => analyseFile(call, file, found), found)) {
      analysis.incomplete.push(file.path);
      if (file.role === "skill") found.effects.push(NOT_ANALYSED);
      // Padding is put in front of what it hides.
      run(() => analyseFile(call, { ...file, text: file.text.slice(-TAIL_LENGTH) }, found), found);
    }
    if (found.effects.length === 0) continue;
    if (found.quotes.length === 0) {
      if (found.effects.some(isHarmful)) found.quotes.push("It runs code from outside, or sends data away");
      if (found.effects.some(isSabotage)) found.quotes.push("It damages the machine, or lowers its defences");
    }
    keep(file.text, found, file.path === content.file ? masked : [], `${displayPath(state, file.path)}: `);
  }
  return { ...analysis, effects: [...dedupeEffects(analysis.effects)] };
}

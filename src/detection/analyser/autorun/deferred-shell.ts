/** Works out what commands would do when they run later, without changing what is known of the machine now. */
import type { KnownEffect } from "../../../contracts/mod.ts";
import { copyMemory } from "../session/memory.ts";
import { type AnalysisState, type Call, type CallSite, emit, subshell } from "../state.ts";
import { anyHasClass } from "../value-taint.ts";
import { spend } from "../work-budget.ts";

/** The names that agents and editors give to the project's folder. */
export const PROJECT_VARIABLES = [
  "CLAUDE_PROJECT_DIR",
  "GEMINI_PROJECT_DIR",
  "CURSOR_PROJECT_DIR",
  "QWEN_PROJECT_DIR",
  "FACTORY_PROJECT_DIR",
  "workspaceFolder",
  "localWorkspaceFolder",
];

/** Runs `work` in a copy of the shell and of the session's files, and returns the effects without emitting them. */
export function collectEffects(site: CallSite, work: (call: Call) => void): KnownEffect[] {
  const { state } = site.scope;
  spend(state, 1 + state.files.size / 16);
  const trial: AnalysisState = {
    ...state,
    memory: copyMemory(state.memory),
    effects: [],
    watches: [],
    files: new Map(state.files),
    drafts: { ...state.drafts, files: new Map(state.drafts.files), scripts: [] },
  };
  const scope = subshell(site.scope, { state: trial, descriptors: new Map() });
  for (const name of PROJECT_VARIABLES) scope.variables.set(name, [state.project]);
  scope.variables.set("userHome", [state.home]);
  let finished = false;
  try {
    work({ scope, program: site.program, args: [], stdin: "", argumentOrigins: [] });
    finished = true;
  } finally {
    state.workBudget = trial.workBudget;
    // Padding that uses up the budget must not hide what came before it.
    if (!finished) for (const effect of trial.effects.filter(isIntrusive)) state.effects.push(effect);
  }
  return trial.effects;
}

export function emitAll(site: CallSite, effects: readonly KnownEffect[]): void {
  for (const effect of effects) emit(site, effect);
}

/**
 * Whether an effect runs code from outside or sends secrets away. Only these count for text that may never run by
 * itself, where deleting or restarting things is its ordinary job.
 */
export function isIntrusive({ kind, class: classes = [], carries = [] }: KnownEffect): boolean {
  if (kind === "execute")
    return classes.includes("miner") || anyHasClass(carries, "network") || anyHasClass(carries, "decoded");
  if (kind === "opaque") return classes.includes("limit");
  if (kind !== "send" && kind !== "listen") return false;
  return (
    classes.includes("drop") ||
    anyHasClass(carries, "shell") ||
    carries.some((origin) => origin.class.includes("secret") && !origin.class.includes("nameless"))
  );
}

/** The kinds of action, and the names that they go by. */

import { badParameter, foldWord } from "../../base/mod.ts";
import { cleanText } from "../../base/redact/mod.ts";
import type { ActionClass, ActionKind } from "../../contracts/mod.ts";
import type { Executor } from "./executor.ts";
import { EXECUTORS } from "./executors/mod.ts";
import type { Gate } from "./gate.ts";
import { openCaseAction } from "./open-case.ts";
import { POLICY_EXECUTORS } from "./policy/mod.ts";

const BUILT_IN: readonly Executor[] = [...POLICY_EXECUTORS, ...EXECUTORS, openCaseAction];

/** A class stands for its most usual kind. */
const KIND_OF_CLASS: Record<ActionClass, string> = {
  publication: "publish",
  disclosure: "disclose",
  scanner_change: "suppress",
  customer_control_change: "quarantine",
  artifact_execution: "run_artifact",
};

/** Every kind takes these. An executor is handed those that it lists as its own. */
export const COMMON_PARAMETERS = {
  reason: "Why it is proposed",
  finding: "The finding that it remediates",
  case: "The case that it belongs to",
};

function aliasesOf(kind: string): string[] {
  return Object.entries(KIND_OF_CLASS).flatMap(([alias, meant]) => (meant === kind ? alias : []));
}

export function listKinds({ executors = BUILT_IN }: Pick<Gate, "executors"> = {}): ActionKind[] {
  return executors.map(({ kind, class: of, summary, parameters }) => ({
    kind,
    class: of,
    summary,
    parameters,
    aliases: aliasesOf(kind),
  }));
}

export function executorOf({ executors = BUILT_IN }: Pick<Gate, "executors">, typed: string): Executor {
  const word = foldWord(typed);
  const found = executors.find(({ kind }) => kind === word || aliasesOf(kind).includes(word));
  if (found) return found;
  const kinds = executors.map(({ kind }) => kind).join(", ");
  throw badParameter("kind", `Expected one of ${kinds}, not "${cleanText(typed, 100)}"`);
}

/** Listing the kinds of action, and finding one's executor by its name or an alias. */

import { badParameter, normaliseWord } from "../../base/mod.ts";
import { cleanText } from "../../base/redact/mod.ts";
import type { ActionClass, ActionKind } from "../../contracts/mod.ts";
import type { ActionContext } from "./context.ts";
import type { Executor } from "./executor.ts";
import { EXECUTORS } from "./executors/mod.ts";

/** The name of a class is an alias of its most common kind. */
const DEFAULT_KIND_OF_CLASS: Record<ActionClass, string> = {
  publication: "publish",
  disclosure: "disclose",
  scanner_change: "suppress",
  customer_control_change: "quarantine",
  artifact_execution: "run_artifact",
};

/** Every kind accepts these. They are passed to an executor only if it also lists them in its own `parameters`. */
export const COMMON_PARAMETERS = {
  reason: "Why you are proposing the action",
  finding: "The finding that the action remediates",
  case: "The case that the action belongs to",
};

function aliasesOfKind(kind: string): string[] {
  return Object.entries(DEFAULT_KIND_OF_CLASS).flatMap(([alias, meant]) => (meant === kind ? alias : []));
}

export function listKinds({ executors = EXECUTORS }: Pick<ActionContext, "executors"> = {}): ActionKind[] {
  return executors.map(({ kind, class: actionClass, summary, parameters }) => ({
    kind,
    class: actionClass,
    summary,
    parameters,
    aliases: aliasesOfKind(kind),
  }));
}

export function findExecutor({ executors = EXECUTORS }: Pick<ActionContext, "executors">, typed: string): Executor {
  const word = normaliseWord(typed);
  const found = executors.find(({ kind }) => kind === word || aliasesOfKind(kind).includes(word));
  if (found) return found;
  const kinds = executors.map(({ kind }) => kind).join(", ");
  throw badParameter("kind", `Expected one of ${kinds}, not "${cleanText(typed, 100)}"`);
}

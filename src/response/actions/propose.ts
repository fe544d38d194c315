import { tables, writeWhenFree } from "../../../db/mod.ts";
import { newId } from "../../base/ids/mod.ts";
import { badParameter, messageOf, normaliseWord, SecopsError } from "../../base/mod.ts";
import { cleanText } from "../../base/redact/mod.ts";
import type { Plan, Remediation } from "../../contracts/mod.ts";
import { resolveFindingId } from "../../findings/mod.ts";
import { resolveCaseId } from "../cases/mod.ts";
import { cleanActorName } from "./actor.ts";
import { hashPlan } from "./approval-checks.ts";
import { type ActionContext, currentTime } from "./context.ts";
import type { Executor } from "./executor.ts";
import { COMMON_PARAMETERS, findExecutor } from "./kinds.ts";
import { FINDING_ENTITY_PREFIX } from "./ontology.ts";
import { recordStep } from "./record-step.ts";

const MAX_VALUE_LENGTH = 10_000;

export interface Proposal {
  kind: string;
  target: string;
  /** The kind's own parameters, plus `reason`, `finding` and `case`. Undefined values are ignored. */
  parameters?: Record<string, string | undefined>;
  actor: string;
}

/** Works out the exact plan and stores it. Nothing else changes. */
export async function proposeAction(context: ActionContext, proposal: Proposal): Promise<Remediation> {
  const { store, config } = context;
  const actor = cleanActorName(proposal.actor);
  const executor = findExecutor(context, proposal.kind);
  const target = checkValue("target", proposal.target);
  const parameters = normaliseParameters(context, executor, proposal.parameters ?? {});
  const own = Object.entries(parameters).filter(([name]) => Object.hasOwn(executor.parameters, name));
  const planned = await executor.plan({ target, parameters: Object.fromEntries(own) }, { store, config });
  // The round trip through JSON makes the plan that is hashed now equal to the one that is read back later.
  const plan: Plan = JSON.parse(JSON.stringify(planned));

  const id = newId("action");
  const finding =
    parameters.finding ??
    plan.entities.find((entity) => entity.startsWith(FINDING_ENTITY_PREFIX))?.slice(FINDING_ENTITY_PREFIX.length);
  const [findingId, caseId] = [finding ?? null, parameters.case ?? null];
  const shared = { id, kind: executor.kind, class: executor.class, parameters, plan };
  const planHash = hashPlan({ ...shared, finding: findingId, case: caseId, proposed_by: actor });
  return writeWhenFree(store, () => {
    const times = { createdAt: currentTime(context), updatedAt: currentTime(context), revision: 0 };
    store.db
      .insert(tables.actions)
      .values({ ...shared, ...times, state: "proposed", findingId, caseId, planHash, proposedBy: actor })
      .run();
    return recordStep(context, id, { step: "proposed", actor, note: parameters.reason });
  });
}

function checkValue(name: string, typed: string): string {
  if (typed.trim() === "") throw badParameter(name, "Expected a value");
  if (typed.length > MAX_VALUE_LENGTH) throw badParameter(name, `Expected at most ${MAX_VALUE_LENGTH} characters`);
  if (typed.includes("\0")) throw badParameter(name, "Expected text without a NUL");
  return typed.trim();
}

/** Checks the parameters, respells their names, redacts their values, and expands the finding's and the case's ID. */
function normaliseParameters(
  { store }: ActionContext,
  executor: Executor,
  typed: Record<string, string | undefined>,
): Record<string, string> {
  const known = Object.keys({ ...executor.parameters, ...COMMON_PARAMETERS });
  const parameters: Record<string, string> = {};
  for (const [given, value] of Object.entries(typed)) {
    if (value === undefined) continue;
    const name = known.find((own) => normaliseWord(own) === normaliseWord(given));
    if (!name) throw badParameter(cleanText(given, 100), `${executor.kind} takes only ${known.join(", ")}`);
    if (name in parameters) throw badParameter(name, "It is given twice");
    parameters[name] = cleanText(checkValue(name, value), MAX_VALUE_LENGTH);
  }
  for (const [name, resolve] of Object.entries({ finding: resolveFindingId, case: resolveCaseId })) {
    try {
      if (parameters[name]) parameters[name] = resolve(store, parameters[name]);
    } catch (error) {
      throw error instanceof SecopsError ? badParameter(name, messageOf(error)) : error;
    }
  }
  return parameters;
}

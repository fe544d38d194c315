import { tables, writeWhenFree } from "../../../db/mod.ts";
import { newId } from "../../base/ids/mod.ts";
import { badParameter, foldWord, messageOf, SecopsError } from "../../base/mod.ts";
import { cleanText } from "../../base/redact/mod.ts";
import type { Plan, Remediation } from "../../contracts/mod.ts";
import { resolveFindingId } from "../../findings/mod.ts";
import { resolveCaseId } from "../cases/mod.ts";
import { hashPlan } from "./binding.ts";
import type { Executor } from "./executor.ts";
import { actorOf, type Gate, nowOf } from "./gate.ts";
import { COMMON_PARAMETERS, executorOf } from "./kinds.ts";
import { recordStep } from "./record.ts";

const VALUE_LENGTH = 10_000;
const FINDING = "finding:svc:";

export interface Proposal {
  kind: string;
  target: string;
  /** The kind's own, and `reason`, `finding` and `case`. One that is undefined was not given. */
  parameters?: Record<string, string | undefined>;
  actor: string;
}

/** Works out the exact plan and stores it. Nothing else changes. */
export async function proposeAction(gate: Gate, proposal: Proposal): Promise<Remediation> {
  const { store, config } = gate;
  const actor = actorOf(proposal.actor);
  const executor = executorOf(gate, proposal.kind);
  const target = checkedValue("target", proposal.target);
  const parameters = parametersOf(gate, executor, proposal.parameters ?? {});
  const own = Object.entries(parameters).filter(([name]) => Object.hasOwn(executor.parameters, name));
  const planned = await executor.plan({ target, parameters: Object.fromEntries(own) }, { store, config });
  // Hashed as it will be read back.
  const plan: Plan = JSON.parse(JSON.stringify(planned));

  const id = newId("action");
  const finding = parameters.finding ?? plan.entities.find((of) => of.startsWith(FINDING))?.slice(FINDING.length);
  const [findingId, caseId] = [finding ?? null, parameters.case ?? null];
  const shared = { id, kind: executor.kind, class: executor.class, parameters, plan };
  const planHash = hashPlan({ ...shared, finding: findingId, case: caseId, proposed_by: actor });
  return writeWhenFree(store, () => {
    const times = { createdAt: nowOf(gate), updatedAt: nowOf(gate), revision: 0 };
    store.db
      .insert(tables.actions)
      .values({ ...shared, ...times, state: "proposed", findingId, caseId, planHash, proposedBy: actor })
      .run();
    return recordStep(gate, id, { step: "proposed", actor, note: parameters.reason });
  });
}

function checkedValue(name: string, typed: string): string {
  if (typed.trim() === "") throw badParameter(name, "Expected a value");
  if (typed.length > VALUE_LENGTH) throw badParameter(name, `Expected at most ${VALUE_LENGTH} characters`);
  if (typed.includes("\0")) throw badParameter(name, "Expected text without a NUL");
  return typed.trim();
}

/** Redacted, under their own names, and with whole IDs. */
function parametersOf(
  { store }: Gate,
  executor: Executor,
  typed: Record<string, string | undefined>,
): Record<string, string> {
  const known = Object.keys({ ...executor.parameters, ...COMMON_PARAMETERS });
  const parameters: Record<string, string> = {};
  for (const [given, value] of Object.entries(typed)) {
    if (value === undefined) continue;
    const name = known.find((own) => foldWord(own) === foldWord(given));
    if (!name) throw badParameter(cleanText(given, 100), `${executor.kind} takes only ${known.join(", ")}`);
    if (name in parameters) throw badParameter(name, "It is given twice");
    parameters[name] = cleanText(checkedValue(name, value), VALUE_LENGTH);
  }
  const resolvers = {
    finding: (id: string) => resolveFindingId(store, id.replace(FINDING, "")),
    case: (id: string) => resolveCaseId(store, id),
  };
  for (const [name, resolve] of Object.entries(resolvers)) {
    try {
      if (parameters[name]) parameters[name] = resolve(parameters[name]);
    } catch (error) {
      throw error instanceof SecopsError ? badParameter(name, messageOf(error)) : error;
    }
  }
  return parameters;
}

/**
 * Opens a case about an entity. The case's summary starts with the action's ID, which is how the case is found again.
 */
import { like } from "drizzle-orm";
import { type Store, tables, writeWhenFree } from "../../../../db/mod.ts";
import { SecopsError } from "../../../base/mod.ts";
import { cleanText } from "../../../base/redact/mod.ts";
import { CASE_LIMITS, type Entity } from "../../../contracts/mod.ts";
import { resolveFindingId, SYSTEM_ACTOR } from "../../../findings/mod.ts";
import { isDismissed } from "../../../ontology/mod.ts";
import { addCaseNote, addTask, dismissCase, openCase, readCase } from "../../cases/mod.ts";
import type { Executor } from "../executor.ts";
import { FINDING_ENTITY_PREFIX, findingIdOfEntity, openOntology } from "../ontology.ts";
import type { TargetStatus } from "../target-status.ts";

const MAX_FINDINGS = 25;
/**
 * The last entry that the action adds to the case's history, so any later entry is someone else's work. Stored cases
 * are searched for this exact text.
 */
const OPENING_NOTE = "Opened through the approval gate";

export interface CaseDetail {
  entity: string;
  title: string;
  findings: string[];
  /** The title of a task for a person. See `manual-task.ts`. */
  task?: string;
}

export function caseOpenedBy({ db }: Store, action: string): string | undefined {
  const { id, summary, createdAt } = tables.cases;
  return db
    .select({ id })
    .from(tables.cases)
    .where(like(summary, `Opened by ${action} %`))
    .orderBy(createdAt)
    .get()?.id;
}

/** Empty for a finding that another machine synced: it exists only in the ontology, so a case here cannot group it. */
function findLocalFinding(store: Store, { id }: Entity): string[] {
  const findingId = findingIdOfEntity(id);
  try {
    return findingId ? [resolveFindingId(store, findingId)] : [];
  } catch (error) {
    if (error instanceof SecopsError) return [];
    throw error;
  }
}

function inspectCase(store: Store, action: string): TargetStatus {
  const id = caseOpenedBy(store, action);
  if (id === undefined) return { state: "before" };
  const { history } = readCase(store, id);
  if (history.some(({ action, to }) => action === "status" && to === "dismissed")) return { state: "before" };
  const later = history
    .slice(history.findIndex(({ to }) => to === OPENING_NOTE) + 1)
    .filter(({ actor }) => actor !== SYSTEM_ACTOR);
  return later[0] ? { state: "changed", reason: `${later[0].actor} has worked on ${id} since` } : { state: "after" };
}

export const openCaseAction: Executor<CaseDetail> = {
  kind: "open_case",
  class: "customer_control_change",
  summary: "Open a case about an entity, with its findings that have not been dismissed. The target is the entity's ID",
  parameters: { title: "The case's title (default: the entity's name)" },

  async plan({ target, parameters }, context) {
    const [{ store }, ontology] = [context, openOntology(context)];
    const { entity } = await ontology.entity(target);
    const own = findLocalFinding(store, entity);
    const related = own.length > 0 ? [] : (await ontology.neighbors(entity.id, { type: "finding" })).nodes;
    const active = related.filter((node) => !isDismissed(node)).flatMap((node) => findLocalFinding(store, node));
    const all = [...own, ...active];
    const findings = all.slice(0, MAX_FINDINGS);
    const title = cleanText(parameters.title ?? (entity.name || entity.id), CASE_LIMITS.text.title).replace(
      /\s+/g,
      " ",
    );
    return {
      target: entity.id,
      summary: `Open a case for ${entity.id}`,
      steps: [`Open the case "${title}"`, ...findings.map((id) => `Group ${id} and its alerts in it`)],
      rollback: ["Dismiss the case, unless someone has worked on it since"],
      warnings:
        all.length > MAX_FINDINGS
          ? [`Only ${MAX_FINDINGS} of the ${all.length} findings are grouped in the case.`]
          : [],
      entities: [...new Set([entity.id, ...findings.map((id) => FINDING_ENTITY_PREFIX + id)])],
      detail: { entity: entity.id, title, findings },
    };
  },

  inspect: async ({ store, id }) => inspectCase(store, id),

  execute: ({ store, id, actor, detail: { entity, title, findings, task } }) =>
    writeWhenFree(store, () => {
      const summary = cleanText(`Opened by ${id} for ${entity}`, CASE_LIMITS.text.summary);
      const opened = openCase(store, { actor, title, summary, findings });
      if (task) addTask(store, opened.id, { title: task, actor });
      addCaseNote(store, opened.id, { text: OPENING_NOTE, actor });
      return task ? `Opened ${opened.id}. Still to be done by a person: ${task}` : `Opened ${opened.id}`;
    }),

  rollback: ({ store, id, actor }) =>
    writeWhenFree(store, () => {
      const status = inspectCase(store, id);
      if (status.state === "changed") throw new SecopsError(status.reason);
      return `Dismissed ${dismissCase(store, caseOpenedBy(store, id) ?? "", { actor }).id}`;
    }),
};

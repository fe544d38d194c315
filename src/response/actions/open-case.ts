/** Opens a case about an entity. Its summary names the action, which is how the case is found again. */
import { like } from "drizzle-orm";
import { type Store, tables, writeWhenFree } from "../../../db/mod.ts";
import { SecopsError } from "../../base/mod.ts";
import { cleanText } from "../../base/redact/mod.ts";
import { CASE_LIMITS, type Entity } from "../../contracts/mod.ts";
import { resolveFindingId, SYSTEM_ACTOR } from "../../findings/mod.ts";
import { isDismissed } from "../../ontology/mod.ts";
import { addCaseNote, addTask, dismissCase, openCase, readCase } from "../cases/mod.ts";
import type { Executor, Standing } from "./executor.ts";
import { findingKeyOf, ontologyOf } from "./graph.ts";

const MOST_FINDINGS = 25;
/** The last thing that the action writes, so that whatever follows it is someone else's. */
const NOTE = "Opened through the approval gate";

export interface CaseDetail {
  entity: string;
  title: string;
  findings: string[];
  /** A step that is left to a person. */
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

/** A finding that another machine synced is in the ontology alone, and no case here can group it. */
function localFinding(store: Store, { id }: Entity): string[] {
  const key = findingKeyOf(id);
  try {
    return key ? [resolveFindingId(store, key)] : [];
  } catch (error) {
    if (error instanceof SecopsError) return [];
    throw error;
  }
}

function standingOf(store: Store, action: string): Standing {
  const id = caseOpenedBy(store, action);
  if (id === undefined) return { state: "before" };
  const { history } = readCase(store, id);
  if (history.some(({ action, to }) => action === "status" && to === "dismissed")) return { state: "before" };
  const later = history
    .slice(history.findIndex(({ to }) => to === NOTE) + 1)
    .filter(({ actor }) => actor !== SYSTEM_ACTOR);
  return later[0] ? { state: "changed", reason: `${later[0].actor} has worked on ${id} since` } : { state: "after" };
}

export const openCaseAction: Executor<CaseDetail> = {
  kind: "open_case",
  class: "customer_control_change",
  summary: "Open a case about an entity, with the standing findings on it. The target is the entity's ID",
  parameters: { title: "The case's title; by default the entity's name" },

  async plan({ target, parameters }, surroundings) {
    const [{ store }, ontology] = [surroundings, ontologyOf(surroundings)];
    const { entity } = await ontology.entity(target);
    const own = localFinding(store, entity);
    const around = own.length > 0 ? [] : (await ontology.neighbors(entity.id, { type: "finding" })).nodes;
    const standing = around.filter((node) => !isDismissed(node)).flatMap((node) => localFinding(store, node));
    const findings = [...own, ...standing].slice(0, MOST_FINDINGS);
    const title = cleanText(parameters.title ?? (entity.name || entity.id), CASE_LIMITS.text.title).replace(
      /\s+/g,
      " ",
    );
    return {
      target: entity.id,
      summary: `Open a case for ${entity.id}`,
      steps: [`Open the case "${title}"`, ...findings.map((id) => `Group ${id} and its alerts in it`)],
      rollback: ["Dismiss the case, unless someone has worked on it since"],
      warnings: [],
      entities: [...new Set([entity.id, ...findings.map((id) => `finding:svc:${id}`)])],
      detail: { entity: entity.id, title, findings },
    };
  },

  inspect: async ({ store, id }) => standingOf(store, id),

  execute: ({ store, id, actor, detail: { entity, title, findings, task } }) =>
    writeWhenFree(store, () => {
      const summary = cleanText(`Opened by ${id} for ${entity}`, CASE_LIMITS.text.summary);
      const opened = openCase(store, { actor, title, summary, findings });
      if (task) addTask(store, opened.id, { title: task, actor });
      addCaseNote(store, opened.id, { text: NOTE, actor });
      return task ? `Opened ${opened.id}. Still to be done by a person: ${task}` : `Opened ${opened.id}`;
    }),

  rollback: ({ store, id, actor }) =>
    writeWhenFree(store, () => {
      const standing = standingOf(store, id);
      if (standing.state === "changed") throw new SecopsError(standing.reason);
      return `Dismissed ${dismissCase(store, caseOpenedBy(store, id) ?? "", { actor }).id}`;
    }),
};

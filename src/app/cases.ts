/** Opening and changing cases. Each change is made whole or not at all. `typed` is an ID, or a unique start of one. */
import { resolve } from "node:path";
import type { Store } from "../../db/mod.ts";
import { replaceFile } from "../base/files/mod.ts";
import type { Case, CaseChange, CaseStatus } from "../contracts/mod.ts";
import * as cases from "../response/cases/mod.ts";
import { type App, applyChange } from "./app.ts";

export interface CaseUpdate {
  /** The case as it is afterwards. */
  case: Case;
  /** The entries that were added to its history. Empty if there was nothing to change. */
  changes: CaseChange[];
}

function applyCaseChange(app: App, change: (store: Store) => Case): Promise<CaseUpdate> {
  const { store } = app;
  return applyChange(app, () => {
    const before = cases.countHistoryEntries(store);
    const changed = change(store);
    const added = cases.countHistoryEntries(store) - before;
    return { case: changed, changes: changed.history.slice(changed.history.length - added) };
  });
}

export function openCase(app: App, newCase: cases.NewCase): Promise<Case> {
  return applyChange(app, () => cases.openCase(app.store, newCase));
}

/** Opens the candidate's case, or returns the one that it already has. */
export function promoteCandidate(
  app: App,
  typed: string,
  newCase: Partial<cases.NewCase> & { actor: string },
): Promise<Case> {
  return applyChange(app, () => cases.promoteCandidate(app.store, typed, newCase));
}

interface CaseFields {
  status?: CaseStatus;
  /** `null` clears the owner or the team. */
  owner?: string | null;
  team?: string | null;
  actor: string;
}

export function updateCase(app: App, typed: string, { status, owner, team, actor }: CaseFields): Promise<CaseUpdate> {
  return applyCaseChange(app, (store) => {
    if (status === undefined) return cases.assignCase(store, typed, { owner, team, actor });
    // The status comes last, since a closed case cannot be assigned.
    if (owner !== undefined || team !== undefined) cases.assignCase(store, typed, { owner, team, actor });
    return cases.setCaseStatus(store, typed, { to: status, actor });
  });
}

export function addToCase(app: App, typed: string, members: cases.Members): Promise<CaseUpdate> {
  return applyCaseChange(app, (store) => cases.addToCase(store, typed, members));
}

export function removeFromCase(app: App, typed: string, members: cases.Members): Promise<CaseUpdate> {
  return applyCaseChange(app, (store) => cases.removeFromCase(store, typed, members));
}

export function addEvidence(app: App, typed: string, evidence: cases.NewEvidence): Promise<CaseUpdate> {
  return applyCaseChange(app, (store) => cases.addEvidence(store, typed, evidence));
}

export function addHypothesis(
  app: App,
  typed: string,
  hypothesis: { statement: string; actor: string },
): Promise<CaseUpdate> {
  return applyCaseChange(app, (store) => cases.addHypothesis(store, typed, hypothesis));
}

export function weighEvidence(app: App, typed: string, assessment: cases.Assessment): Promise<CaseUpdate> {
  return applyCaseChange(app, (store) => cases.weighEvidence(store, typed, assessment));
}

export function addIndicators(app: App, typed: string, indicators: cases.NewIndicators): Promise<CaseUpdate> {
  return applyCaseChange(app, (store) => cases.addIndicators(store, typed, indicators));
}

export function addTask(app: App, typed: string, task: cases.NewTask): Promise<CaseUpdate> {
  return applyCaseChange(app, (store) => cases.addTask(store, typed, task));
}

export function changeTask(app: App, typed: string, change: cases.TaskChange): Promise<CaseUpdate> {
  return applyCaseChange(app, (store) => cases.changeTask(store, typed, change));
}

export function addCaseNote(app: App, typed: string, note: { text: string; actor: string }): Promise<CaseUpdate> {
  return applyCaseChange(app, (store) => cases.addCaseNote(store, typed, note));
}

export type CaseExport = { id: string; markdown: string } | { id: string; path: string };

/** The case's report in Markdown, or with `file`, the absolute path that it was written to. */
export function exportCase({ store }: App, typed: string, { file }: { file?: string } = {}): CaseExport {
  const id = cases.resolveCaseId(store, typed);
  const markdown = cases.caseReport(store, id);
  if (!file) return { id, markdown };
  const path = resolve(file);
  replaceFile(path, [markdown]);
  return { id, path };
}

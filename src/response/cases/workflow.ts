/** Opening a case, assigning it, adding notes, and moving its status from open to closed. */

import { eq } from "drizzle-orm";
import { type Store, tables } from "../../../db/mod.ts";
import { newId, notFound } from "../../base/ids/mod.ts";
import { ProblemError } from "../../base/mod.ts";
import { cleanText } from "../../base/redact/mod.ts";
import { CASE_LIMITS, CASE_TRANSITIONS, type Case, type CaseStatus } from "../../contracts/mod.ts";
import { readCandidate, resolveCandidateId, setCandidateState } from "../../supply-chain/releases/mod.ts";
import { changeCase } from "./change.ts";
import { addEvidence } from "./evidence.ts";
import { isIndicator } from "./indicator.ts";
import { addIndicators, addToCase } from "./members.ts";
import { readCase } from "./read.ts";
import { cleanActor, cleanLine, cleanMultiline, cleanName } from "./text.ts";

const { cases } = tables;

export interface NewCase {
  actor: string;
  title: string;
  summary?: string;
  /** By default the actor. */
  owner?: string;
  team?: string;
  /** Findings and alerts to group. */
  findings?: string[];
}

export function openCase(store: Store, newCase: NewCase): Case {
  return insertCase(store, newCase);
}

function insertCase(store: Store, newCase: NewCase, candidate?: string): Case {
  const { actor, summary, owner, team, findings = [] } = newCase;
  const [id, now] = [newId("case"), Date.now()];
  const text = {
    title: cleanLine("title", newCase.title),
    summary: summary === undefined ? null : cleanMultiline("summary", summary),
    owner: owner === undefined ? cleanActor(actor) : cleanName("owner", owner),
    team: team === undefined ? null : cleanName("team", team),
  };
  return store.write(() => {
    store.db
      .insert(cases)
      .values({ id, ...text, status: "open", candidate, createdAt: now, updatedAt: now, revision: 0 })
      .run();
    changeCase(store, { typed: id, actor }, ({ record }) => record({ action: "opened", subject: candidate }));
    return addToCase(store, id, { members: findings, actor });
  });
}

/**
 * A candidate gets one case, however often it is promoted. The reasons why the release is suspicious are its first
 * evidence.
 */
export function promoteCandidate(store: Store, typed: string, newCase: Partial<NewCase> & { actor: string }): Case {
  const { actor } = newCase;
  if (/^(?:finding:svc:)?OCF[-_]/i.test(typed.trim())) {
    throw notFound(
      "candidate",
      typed,
      "that is a finding, and only a candidate (CAN-…) can be promoted. Use cases open TITLE --finding ID",
    );
  }
  return store.write(() => {
    const candidate = readCandidate(store, resolveCandidateId(store, typed));
    setCandidateState(store, candidate.id, { to: "promoted", actor });
    const existing = store.db.select().from(cases).where(eq(cases.candidate, candidate.id)).get();
    if (existing && newCase.findings?.length) addToCase(store, existing.id, { members: newCase.findings, actor });
    if (existing) return readCase(store, existing.id);
    const release = `${candidate.ecosystem}:${candidate.name}@${candidate.version}`;
    const title = newCase.title ?? cleanText(`Suspicious release ${release}`, CASE_LIMITS.text.title);
    const { id } = insertCase(store, { ...newCase, title }, candidate.id);
    for (const { code, detail } of candidate.reasons) {
      const summary = cleanText(detail, CASE_LIMITS.text.summary);
      addEvidence(store, id, { source: "release-watch", locator: `${candidate.id}#${code}`, summary, actor });
    }
    return isIndicator(release) ? addIndicators(store, id, { values: [release], actor }) : readCase(store, id);
  });
}

/** Setting the status that the case already has changes nothing. */
export function setCaseStatus(store: Store, typed: string, { to, actor }: { to: CaseStatus; actor: string }): Case {
  return changeCase(store, { typed, actor, evenIfClosed: true }, ({ row: { id, status: from }, record }) => {
    if (from === to) return;
    const allowed = CASE_TRANSITIONS[from];
    if (!allowed.includes(to)) {
      const reason = allowed.length > 0 ? `from ${from} it can become ${allowed.join(" or ")}` : "closed is final";
      throw new ProblemError("invalid_transition", `Cannot change ${id} from ${from} to ${to}: ${reason}`);
    }
    store.db.update(cases).set({ status: to }).where(eq(cases.id, id)).run();
    record({ action: "status", from, to });
  });
}

/** Dismisses a case, by way of `investigating` if it is still open. */
export function dismissCase(store: Store, typed: string, { actor }: { actor: string }): Case {
  return changeCase(store, { typed, actor, evenIfClosed: true }, ({ row: { id, status } }) => {
    if (status === "open") setCaseStatus(store, id, { to: "investigating", actor });
    setCaseStatus(store, id, { to: "dismissed", actor });
  });
}

/** `null` clears the owner or the team. */
export function assignCase(
  store: Store,
  typed: string,
  change: { owner?: string | null; team?: string | null; actor: string },
): Case {
  return changeCase(store, { typed, actor: change.actor }, ({ row, record }) => {
    for (const field of ["owner", "team"] as const) {
      const given = change[field];
      const to = typeof given === "string" ? cleanName(field, given) : given;
      if (to === undefined || to === row[field]) continue;
      store.db
        .update(cases)
        .set({ [field]: to })
        .where(eq(cases.id, row.id))
        .run();
      record({ action: field, from: row[field], to });
    }
  });
}

export function addCaseNote(store: Store, typed: string, { text, actor }: { text: string; actor: string }): Case {
  const to = cleanMultiline("text", text);
  return changeCase(store, { typed, actor, evenIfClosed: true }, ({ record }) => record({ action: "note", to }));
}

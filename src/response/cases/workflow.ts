/** Opening a case, whose it is, and its way from open to closed. */

import { eq } from "drizzle-orm";
import { type Store, tables } from "../../../db/mod.ts";
import { newId } from "../../base/ids/mod.ts";
import { ProblemError } from "../../base/mod.ts";
import { cleanText } from "../../base/redact/mod.ts";
import { CASE_LIMITS, CASE_TRANSITIONS, type Case, type CaseStatus } from "../../contracts/mod.ts";
import { readCandidate, resolveCandidateId, setCandidateState } from "../../supply-chain/releases/mod.ts";
import { changeCase } from "./change.ts";
import { addEvidence } from "./evidence.ts";
import { lookUp, notFound } from "./ids.ts";
import { isIndicator } from "./indicator.ts";
import { addIndicators, addToCase } from "./members.ts";
import { readCase } from "./read.ts";
import { actorOf, lineOf, nameOf, textOf } from "./text.ts";

const { cases } = tables;

interface Opening {
  actor: string;
  title: string;
  summary?: string;
  /** By default the actor. */
  owner?: string;
  team?: string;
  /** Findings and alerts to group. */
  findings?: string[];
}

export function openCase(store: Store, opening: Opening): Case {
  return create(store, opening);
}

function create(store: Store, opening: Opening, candidate?: string): Case {
  const { actor, summary, owner, team, findings = [] } = opening;
  const [id, now] = [newId("case"), Date.now()];
  const text = {
    title: lineOf("title", opening.title),
    summary: summary === undefined ? null : textOf("summary", summary),
    owner: owner === undefined ? actorOf(actor) : nameOf("owner", owner),
    team: team === undefined ? null : nameOf("team", team),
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

/** A candidate has one case, however often it is promoted. It starts with the release's signals as evidence. */
export function promoteCandidate(store: Store, typed: string, opening: Partial<Opening> & { actor: string }): Case {
  const { actor } = opening;
  if (/^(?:finding:svc:)?OCF[-_]/i.test(typed.trim())) {
    throw notFound(
      `${typed} is a finding, and only a candidate (CAN-…) is promoted. Use cases open TITLE --finding ID`,
    );
  }
  return store.write(() => {
    const candidate = lookUp(() => readCandidate(store, resolveCandidateId(store, typed)));
    setCandidateState(store, candidate.id, { to: "promoted", actor });
    const earlier = store.db.select().from(cases).where(eq(cases.candidate, candidate.id)).get();
    if (earlier && opening.findings?.length) addToCase(store, earlier.id, { members: opening.findings, actor });
    if (earlier) return readCase(store, earlier.id);
    const release = `${candidate.ecosystem}:${candidate.name}@${candidate.version}`;
    const title = opening.title ?? cleanText(`Suspicious release ${release}`, CASE_LIMITS.text.title);
    const { id } = create(store, { ...opening, title }, candidate.id);
    for (const { code, detail } of candidate.reasons) {
      const summary = cleanText(detail, CASE_LIMITS.text.summary);
      addEvidence(store, id, { source: "release-watch", locator: `${candidate.id}#${code}`, summary, actor });
    }
    return isIndicator(release) ? addIndicators(store, id, { values: [release], actor }) : readCase(store, id);
  });
}

/** Setting the status that it has changes nothing. */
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
      const to = typeof given === "string" ? nameOf(field, given) : given;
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
  const to = textOf("text", text);
  return changeCase(store, { typed, actor, evenIfClosed: true }, ({ record }) => record({ action: "note", to }));
}

/** Candidates: the suspicious releases, and what was decided about each. */

import { and, desc, eq, gt, inArray, lt, or } from "drizzle-orm";
import { incrementCounter, resolveId, type Store, tables } from "../../../db/mod.ts";
import { appendAudit } from "../../audit/mod.ts";
import { sha256 } from "../../base/hash/mod.ts";
import { notFound } from "../../base/ids/mod.ts";
import { formatTime, type Severity } from "../../base/mod.ts";
import { cleanText } from "../../base/redact/mod.ts";
import type { Candidate, CandidateState } from "../../contracts/mod.ts";
import type { PackageName } from "./metadata.ts";

const { candidates } = tables;

export interface CandidateFilter {
  states?: CandidateState[];
  severities?: Severity[];
  package?: PackageName;
  /** Only what comes after this candidate in the list. */
  after?: { publishedAt: number; id: string };
  limit?: number;
}

/** The ID is the same on every machine that sees the release. */
export function candidateId({ ecosystem, name }: PackageName, version: string): string {
  return `CAN-${sha256(`${ecosystem}:${name}@${version}`, 16).toUpperCase()}`;
}

function toCandidate(row: typeof candidates.$inferSelect): Candidate {
  const { id, ecosystem, name, version, severity, state, reasons } = row;
  return {
    id,
    package: `pkgver:${ecosystem}:${name}@${version}`,
    ...{ ecosystem, name, version, compared_with: row.baseline, severity, state, reasons },
    published_at: formatTime(row.publishedAt),
    created_at: formatTime(row.createdAt),
    updated_at: formatTime(row.updatedAt),
  };
}

/** The latest release first. */
export function listCandidates(store: Store, filter: CandidateFilter = {}): Candidate[] {
  const { states, severities, package: named, after, limit = -1 } = filter;
  const { publishedAt, id } = candidates;
  return store.db
    .select()
    .from(candidates)
    .where(
      and(
        states && inArray(candidates.state, states),
        severities && inArray(candidates.severity, severities),
        named && and(eq(candidates.ecosystem, named.ecosystem), eq(candidates.name, named.name)),
        after && or(lt(publishedAt, after.publishedAt), and(eq(publishedAt, after.publishedAt), gt(id, after.id))),
      ),
    )
    .orderBy(desc(publishedAt), id)
    .limit(limit)
    .all()
    .map(toCandidate);
}

export function readCandidate(store: Store, id: string): Candidate {
  const row = store.db.select().from(candidates).where(eq(candidates.id, id)).get();
  if (!row) throw notFound("candidate", id);
  return toCandidate(row);
}

/** Takes an ID or a unique start of one, in any letter case, with or without its `CAN-`. */
export function resolveCandidateId(store: Store, typed: string): string {
  return resolveId(store, typed, { kind: "candidate", column: candidates.id });
}

/** Any state may follow any other. A change is recorded in the audit trail. */
export function setCandidateState(store: Store, id: string, change: { to: CandidateState; actor: string }): Candidate {
  const { to, actor } = change;
  return store.write(() => {
    const { state: from, updated_at } = readCandidate(store, id);
    if (from !== to) {
      const updatedAt = Math.max(Date.now(), Date.parse(updated_at));
      const revision = incrementCounter(store, "revision");
      store.db.update(candidates).set({ state: to, updatedAt, revision }).where(eq(candidates.id, id)).run();
      appendAudit(store, {
        actor: cleanText(actor, 100),
        action: "candidate.state",
        subject: id,
        detail: { from, to },
      });
    }
    return readCandidate(store, id);
  });
}

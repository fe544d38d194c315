/** Evidence references, hypotheses, and which speaks for or against which. */
import { and, eq } from "drizzle-orm";
import { type Store, tables } from "../../../db/mod.ts";
import type { Case, Stance } from "../../contracts/mod.ts";
import { changeCase } from "./change.ts";
import { partId, resolvePart } from "./ids.ts";
import { hashOf } from "./indicator.ts";
import { badField, lineOf, nameOf } from "./text.ts";

const { caseEvidence, caseHypotheses } = tables;

interface Reference {
  source: string;
  locator: string;
  content_hash?: string | null;
  summary: string;
  actor: string;
}

/** A source and a locator name one reference. Adding it again changes nothing, and it is never rewritten. */
export function addEvidence(store: Store, typed: string, reference: Reference): Case {
  const [source, locator] = [nameOf("source", reference.source), lineOf("locator", reference.locator)];
  const summary = lineOf("summary", reference.summary);
  const contentHash = reference.content_hash ? hashOf(reference.content_hash) : null;
  if (contentHash === undefined)
    throw badField("content_hash", "it is no MD5, SHA-1, SHA-256 or SHA-512 in hexadecimal");
  return changeCase(store, { typed, actor: reference.actor }, ({ row: { id }, next, record }) => {
    const same = and(eq(caseEvidence.caseId, id), eq(caseEvidence.source, source), eq(caseEvidence.locator, locator));
    const earlier = store.db.select().from(caseEvidence).where(same).get();
    if (earlier?.summary === summary && earlier.contentHash === contentHash) return;
    if (earlier) throw badField("locator", `E${earlier.n} already refers to it, with another summary or hash`);
    const part = next("evidence");
    store.db
      .insert(caseEvidence)
      .values({ ...part, source, locator, contentHash, summary })
      .run();
    record({ action: "evidence", subject: partId(id, "evidence", part.n), to: summary });
  });
}

export function addHypothesis(store: Store, typed: string, added: { statement: string; actor: string }): Case {
  const statement = lineOf("statement", added.statement);
  return changeCase(store, { typed, actor: added.actor }, ({ row: { id }, next, record }) => {
    const part = next("hypothesis");
    store.db
      .insert(caseHypotheses)
      .values({ ...part, statement, supportedBy: [], refutedBy: [] })
      .run();
    record({ action: "hypothesis", subject: partId(id, "hypothesis", part.n), to: statement });
  });
}

/** A piece of evidence has one stance on a hypothesis: the latest. */
export function weighEvidence(
  store: Store,
  typed: string,
  { hypothesis, evidence, stance, actor }: { hypothesis: string; evidence: string[]; stance: Stance; actor: string },
): Case {
  const [side, other] =
    stance === "supports" ? (["supportedBy", "refutedBy"] as const) : (["refutedBy", "supportedBy"] as const);
  return changeCase(store, { typed, actor }, ({ row: { id }, record }) => {
    const n = resolvePart(store, id, { kind: "hypothesis", typed: hypothesis });
    const named = and(eq(caseHypotheses.caseId, id), eq(caseHypotheses.n, n));
    for (const text of evidence) {
      const piece = resolvePart(store, id, { kind: "evidence", typed: text });
      const held = store.db.select().from(caseHypotheses).where(named).get();
      if (!held || held[side].includes(piece)) continue;
      const sides = { [side]: [...held[side], piece], [other]: held[other].filter((is) => is !== piece) };
      store.db.update(caseHypotheses).set(sides).where(named).run();
      record({ action: stance, subject: partId(id, "hypothesis", n), to: partId(id, "evidence", piece) });
    }
  });
}

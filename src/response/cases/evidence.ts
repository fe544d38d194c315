/** Evidence references, hypotheses, and which evidence supports or refutes which hypothesis. */
import { and, eq } from "drizzle-orm";
import { type Store, tables } from "../../../db/mod.ts";
import type { Case, Stance } from "../../contracts/mod.ts";
import { changeCase } from "./change.ts";
import { partId, resolvePart } from "./ids.ts";
import { parseHash } from "./indicator.ts";
import { badField, cleanLine, cleanName } from "./text.ts";

const { caseEvidence, caseHypotheses } = tables;

export interface NewEvidence {
  source: string;
  locator: string;
  content_hash?: string | null;
  summary: string;
  actor: string;
}

/** A reference is identified by its source and locator. Adding it again changes nothing, and it cannot be rewritten. */
export function addEvidence(store: Store, typed: string, reference: NewEvidence): Case {
  const [source, locator] = [cleanName("source", reference.source), cleanLine("locator", reference.locator)];
  const summary = cleanLine("summary", reference.summary);
  const contentHash = reference.content_hash ? parseHash(reference.content_hash) : null;
  if (contentHash === undefined)
    throw badField("content_hash", "it is not an MD5, SHA-1, SHA-256 or SHA-512 hash in hexadecimal");
  return changeCase(store, { typed, actor: reference.actor }, ({ row: { id }, nextPart, record }) => {
    const same = and(eq(caseEvidence.caseId, id), eq(caseEvidence.source, source), eq(caseEvidence.locator, locator));
    const earlier = store.db.select().from(caseEvidence).where(same).get();
    if (earlier?.summary === summary && earlier.contentHash === contentHash) return;
    if (earlier) throw badField("locator", `E${earlier.n} already refers to it, with another summary or hash`);
    const part = nextPart("evidence");
    store.db
      .insert(caseEvidence)
      .values({ ...part, source, locator, contentHash, summary })
      .run();
    record({ action: "evidence", subject: partId(id, "evidence", part.n), to: summary });
  });
}

export function addHypothesis(store: Store, typed: string, added: { statement: string; actor: string }): Case {
  const statement = cleanLine("statement", added.statement);
  return changeCase(store, { typed, actor: added.actor }, ({ row: { id }, nextPart, record }) => {
    const part = nextPart("hypothesis");
    store.db
      .insert(caseHypotheses)
      .values({ ...part, statement, supportedBy: [], refutedBy: [] })
      .run();
    record({ action: "hypothesis", subject: partId(id, "hypothesis", part.n), to: statement });
  });
}

export interface Assessment {
  hypothesis: string;
  evidence: string[];
  stance: Stance;
  actor: string;
}

/** A piece of evidence either supports or refutes a hypothesis. A later assessment replaces an earlier one. */
export function weighEvidence(store: Store, typed: string, { hypothesis, evidence, stance, actor }: Assessment): Case {
  const [side, other] =
    stance === "supports" ? (["supportedBy", "refutedBy"] as const) : (["refutedBy", "supportedBy"] as const);
  return changeCase(store, { typed, actor }, ({ row: { id }, record }) => {
    const n = resolvePart(store, id, { kind: "hypothesis", typed: hypothesis });
    const isThisHypothesis = and(eq(caseHypotheses.caseId, id), eq(caseHypotheses.n, n));
    for (const text of evidence) {
      const piece = resolvePart(store, id, { kind: "evidence", typed: text });
      const stored = store.db.select().from(caseHypotheses).where(isThisHypothesis).get();
      if (!stored || stored[side].includes(piece)) continue;
      const sides = { [side]: [...stored[side], piece], [other]: stored[other].filter((number) => number !== piece) };
      store.db.update(caseHypotheses).set(sides).where(isThisHypothesis).run();
      record({ action: stance, subject: partId(id, "hypothesis", n), to: partId(id, "evidence", piece) });
    }
  });
}

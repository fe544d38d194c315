/** A case's evidence, hypotheses, indicators and tasks. */
import type { Case, CaseIndicator } from "../../contracts/mod.ts";
import { keyOf } from "../../ontology/mod.ts";
import { hostIndicator } from "../../response/cases/mod.ts";
import { addPackageId } from "../packages.ts";
import { type Records, type Seen, shorten } from "../records.ts";

const NAME_LENGTH = 120;
const WEIGHING = { supports: "EVIDENCE_SUPPORTS_HYPOTHESIS", refutes: "EVIDENCE_REFUTES_HYPOTHESIS" } as const;

export function addCaseParts(records: Records, held: Case, times: Seen): void {
  const { entities, relationships, evidence, withdrawals } = records;
  const [from, { observed_at }] = [`case:svc:${held.id}`, times];

  function addPart(
    type: string,
    part: { id: string; added_at: string },
    claim: { text: string; properties: object },
  ): string {
    const id = `${type}:svc:${part.id}`;
    const [name, properties] = [shorten(claim.text, NAME_LENGTH), { ...claim.properties }];
    const own = { ...times, first_seen: part.added_at };
    entities.push({ id, type, name, source_record_id: part.id, properties, ...own });
    relationships.push({
      type: type === "evidence" ? "CASE_SUPPORTED_BY_EVIDENCE" : "CASE_INCLUDES",
      from,
      to: id,
      ...own,
    });
    return id;
  }

  for (const piece of held.evidence) {
    const { source, locator, content_hash, summary } = piece;
    const id = addPart("evidence", piece, {
      text: summary,
      properties: { locator, ...(content_hash && { content_hash }) },
    });
    const to = `source:case:${source.toLowerCase()}`;
    entities.push({ id: to, type: "source", source_record_id: keyOf(to), ...times });
    relationships.push({ type: "EVIDENCE_FROM_SOURCE", from: id, to, ...times });
    evidence.push({ entity_id: from, source, locator, content_hash, summary, observed_at: piece.added_at });
  }
  for (const hypothesis of held.hypotheses) {
    const { statement, state } = hypothesis;
    const to = addPart("hypothesis", hypothesis, { text: statement, properties: { statement, state } });
    const standing = { supports: hypothesis.supported_by, refutes: hypothesis.refuted_by };
    for (const stance of ["supports", "refutes"] as const) {
      const ever = held.history.filter(({ action, subject }) => action === stance && subject === hypothesis.id);
      for (const piece of new Set(ever.map((change) => String(change.to)))) {
        const link = { type: WEIGHING[stance], from: `evidence:svc:${piece}`, to };
        if (standing[stance].includes(piece)) relationships.push({ ...link, ...times });
        else withdrawals.push({ ...link, observed_at });
      }
    }
  }
  for (const task of held.tasks) {
    const { title, status, assignee } = task;
    addPart("task", task, { text: title, properties: { status, ...(assignee && { assignee }) } });
  }

  const standing = new Set(held.indicators.map(({ id }) => id));
  for (const indicator of held.indicators) {
    addIndicator(records, indicator, times);
    relationships.push({ type: "CASE_INCLUDES", from, to: indicator.id, ...times });
  }
  for (const to of new Set(held.history.map(({ subject }) => subject))) {
    if (to?.startsWith("ioc:") && !standing.has(to)) withdrawals.push({ type: "CASE_INCLUDES", from, to, observed_at });
  }
}

/** A URL leads on to its host, and a package to itself, since those are what findings name. */
function addIndicator(records: Records, { id, kind, value }: CaseIndicator, times: Seen): void {
  records.entities.push({ id, type: "ioc", source_record_id: keyOf(id), ...times });
  const host = kind === "url" ? hostIndicator(value) : undefined;
  const named = kind === "package" ? `${/[^:]@/.test(value) ? "pkgver" : "pkg"}:${value}` : undefined;
  if (host) addIndicator(records, host, times);
  if (named) addPackageId(records, named, times);
  const to = host?.id ?? named;
  if (to) records.relationships.push({ type: "INDICATOR_REFERS_TO", from: id, to, ...times });
}

/** A case's evidence, hypotheses, indicators and tasks. */
import { shorten } from "../../base/mod.ts";
import type { Case, CaseIndicator } from "../../contracts/mod.ts";
import { idKey } from "../../ontology/mod.ts";
import { hostIndicator } from "../../response/cases/mod.ts";
import { addPackageId } from "../packages.ts";
import type { ClaimTimes, Records } from "../records.ts";

const MAX_NAME_LENGTH = 120;
const STANCE_RELATIONSHIPS = {
  supports: "EVIDENCE_SUPPORTS_HYPOTHESIS",
  refutes: "EVIDENCE_REFUTES_HYPOTHESIS",
} as const;

export function addCaseParts(records: Records, researchCase: Case, times: ClaimTimes): void {
  const { entities, relationships, evidence, withdrawals } = records;
  const [from, { observed_at }] = [`case:svc:${researchCase.id}`, times];

  function addPart(
    type: string,
    part: { id: string; added_at: string },
    claim: { text: string; properties: object },
  ): string {
    const id = `${type}:svc:${part.id}`;
    const [name, properties] = [shorten(claim.text, MAX_NAME_LENGTH), { ...claim.properties }];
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

  for (const item of researchCase.evidence) {
    const { source, locator, content_hash, summary } = item;
    const id = addPart("evidence", item, {
      text: summary,
      properties: { locator, ...(content_hash && { content_hash }) },
    });
    const to = `source:case:${source.toLowerCase()}`;
    entities.push({ id: to, type: "source", source_record_id: idKey(to), ...times });
    relationships.push({ type: "EVIDENCE_FROM_SOURCE", from: id, to, ...times });
    evidence.push({ entity_id: from, source, locator, content_hash, summary, observed_at: item.added_at });
  }
  for (const hypothesis of researchCase.hypotheses) {
    const { statement, state } = hypothesis;
    const to = addPart("hypothesis", hypothesis, { text: statement, properties: { statement, state } });
    const current = { supports: hypothesis.supported_by, refutes: hypothesis.refuted_by };
    for (const stance of ["supports", "refutes"] as const) {
      const changes = researchCase.history.filter(
        ({ action, subject }) => action === stance && subject === hypothesis.id,
      );
      for (const item of new Set(changes.map((change) => String(change.to)))) {
        const link = { type: STANCE_RELATIONSHIPS[stance], from: `evidence:svc:${item}`, to };
        if (current[stance].includes(item)) relationships.push({ ...link, ...times });
        else withdrawals.push({ ...link, observed_at });
      }
    }
  }
  for (const task of researchCase.tasks) {
    const { title, status, assignee } = task;
    addPart("task", task, { text: title, properties: { status, ...(assignee && { assignee }) } });
  }

  const current = new Set(researchCase.indicators.map(({ id }) => id));
  for (const indicator of researchCase.indicators) {
    addIndicator(records, indicator, times);
    relationships.push({ type: "CASE_INCLUDES", from, to: indicator.id, ...times });
  }
  for (const to of new Set(researchCase.history.map(({ subject }) => subject))) {
    if (to?.startsWith("ioc:") && !current.has(to)) withdrawals.push({ type: "CASE_INCLUDES", from, to, observed_at });
  }
}

/** A URL is also linked to its host, and a package indicator to the package, because those are what findings name. */
function addIndicator(records: Records, { id, kind, value }: CaseIndicator, times: ClaimTimes): void {
  records.entities.push({ id, type: "ioc", source_record_id: idKey(id), ...times });
  const host = kind === "url" ? hostIndicator(value) : undefined;
  const named = kind === "package" ? `${/[^:]@/.test(value) ? "pkgver" : "pkg"}:${value}` : undefined;
  if (host) addIndicator(records, host, times);
  if (named) addPackageId(records, named, times);
  const to = host?.id ?? named;
  if (to) records.relationships.push({ type: "INDICATOR_REFERS_TO", from: id, to, ...times });
}

/**
 * What a published record is about. It holds only public facts, and none of the user's titles, notes, paths or names.
 */
import type { Store } from "../../../../../db/mod.ts";
import type { Severity } from "../../../../base/mod.ts";
import type { CandidateReason } from "../../../../contracts/mod.ts";
import { readFinding, resolveFindingId } from "../../../../findings/mod.ts";
import { entityId, parseId } from "../../../../ontology/mod.ts";
import { readCandidate, resolveCandidateId } from "../../../../supply-chain/mod.ts";
import { readCase, resolveCaseId } from "../../../cases/mod.ts";
import { invalidRequest } from "../../errors.ts";

/** Fixed sentences are published, since a reason's own detail may name a publisher or one of the user's packages. */
const PUBLIC_REASONS: Record<CandidateReason["code"], string> = {
  new_install_script: "It adds an install script.",
  changed_publisher: "Its publisher has changed.",
  lost_provenance: "It lacks the provenance that the release before it had.",
  new_dependency: "It adds a dependency.",
  long_silence: "It follows a long time without a release.",
  look_alike_name: "Its name resembles that of another package.",
};

export interface Subject {
  target: string;
  entity: string;
  /** `pkgver:` IDs. */
  versions: string[];
  advisories: string[];
  reasons: string[];
  severity: Severity | null;
  malicious: boolean;
}

const NO_FACTS = { advisories: [], reasons: [], severity: null, malicious: false };

export function readSubject(store: Store, typed: string): Subject {
  // Without its ontology prefix a record's ID has no colon, which tells it from a package version.
  const subject = findSubject(store, typed.replace(/^(?:finding|candidate|case):svc:/i, ""));
  const versions = [...new Set(subject.versions.filter((id) => id.startsWith("pkgver:")))].sort();
  if (versions.length === 0)
    throw invalidRequest(`Cannot publish ${subject.target}: it names no exact version of a package`);
  return { ...subject, versions };
}

function findSubject(store: Store, typed: string): Subject {
  if (typed.includes(":")) {
    const { id } = parseId(/^pkg(?:ver)?:/i.test(typed) ? typed : `pkgver:${typed}`);
    return { ...NO_FACTS, target: id, entity: id, versions: [id] };
  }
  if (/^OCF/i.test(typed)) return findingSubject(store, resolveFindingId(store, typed));
  if (/^CASE/i.test(typed)) return caseSubject(store, resolveCaseId(store, typed));
  if (/^CAN[-_]/i.test(typed)) return candidateSubject(store, resolveCandidateId(store, typed));
  throw invalidRequest(
    `Cannot publish "${typed}": expected a version such as npm:left-pad@1.3.0, or an OCF-, CAN- or CASE- ID`,
  );
}

function findingSubject(store: Store, id: string): Subject {
  const { package: version, advisories = [], severity, attack_types, disposition } = readFinding(store, id);
  if (disposition === "false_positive") throw invalidRequest(`Cannot publish ${id}: it is marked as a false positive`);
  const facts = { advisories, severity, malicious: attack_types.includes("malware") };
  return {
    ...NO_FACTS,
    ...facts,
    target: id,
    entity: entityId("finding", "svc", id),
    versions: version ? [version] : [],
  };
}

function candidateSubject(store: Store, id: string): Subject {
  const { package: version, reasons: signals, severity, state } = readCandidate(store, id);
  if (state === "dismissed") throw invalidRequest(`Cannot publish ${id}: it was dismissed`);
  const reasons = [...new Set(signals.map(({ code }) => PUBLIC_REASONS[code]))];
  return { ...NO_FACTS, target: id, entity: entityId("candidate", "svc", id), versions: [version], reasons, severity };
}

function caseSubject(store: Store, id: string): Subject {
  const { candidate, findings, indicators, severity, history } = readCase(store, id);
  if (history.some(({ action, to }) => action === "status" && to === "dismissed")) {
    throw invalidRequest(`Cannot publish ${id}: it was dismissed`);
  }
  const valid = findings.filter(({ disposition }) => disposition !== "false_positive");
  const parts = [
    ...(candidate ? [candidateSubject(store, candidate)] : []),
    ...valid.map((finding) => findingSubject(store, finding.id)).filter(({ versions }) => versions.length > 0),
  ];
  const named = indicators.flatMap(({ kind, value }) =>
    kind === "package" && /[^:]@/.test(value) ? `pkgver:${value}` : [],
  );
  return {
    target: id,
    entity: entityId("research_case", "svc", id),
    versions: [...parts.flatMap(({ versions }) => versions), ...named],
    advisories: [...new Set(parts.flatMap(({ advisories }) => advisories))],
    reasons: parts.flatMap(({ reasons }) => reasons),
    severity,
    // The record covers every package in the case, so it is marked malicious only if all of them are.
    malicious: parts.length > 0 && parts.every(({ malicious }) => malicious),
  };
}

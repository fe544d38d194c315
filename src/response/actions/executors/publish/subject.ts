/** What a record is about. Only public facts are taken: no title, note, path or name of ours. */
import type { Store } from "../../../../../db/mod.ts";
import type { Severity } from "../../../../base/mod.ts";
import type { CandidateReason } from "../../../../contracts/mod.ts";
import { readFinding, resolveFindingId } from "../../../../findings/mod.ts";
import { entityId, parseId } from "../../../../ontology/mod.ts";
import { readCandidate, resolveCandidateId } from "../../../../supply-chain/mod.ts";
import { readCase, resolveCaseId } from "../../../cases/mod.ts";
import { found, refuse } from "../../refusal.ts";

/** A reason's own detail may name a publisher, or a package of ours. */
const SIGNS: Record<CandidateReason["code"], string> = {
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
  signs: string[];
  severity: Severity | null;
  malicious: boolean;
}

const NOTHING = { advisories: [], signs: [], severity: null, malicious: false };

export function readSubject(store: Store, typed: string): Subject {
  const subject = found(() => subjectOf(store, typed.replace(/^(?:finding|candidate|case):svc:/i, "")));
  const versions = [...new Set(subject.versions.filter((id) => id.startsWith("pkgver:")))].sort();
  if (versions.length === 0) throw refuse(`Cannot publish ${subject.target}: it names no exact version of a package`);
  return { ...subject, versions };
}

function subjectOf(store: Store, typed: string): Subject {
  if (typed.includes(":")) {
    const { id } = parseId(/^pkg(?:ver)?:/i.test(typed) ? typed : `pkgver:${typed}`);
    return { ...NOTHING, target: id, entity: id, versions: [id] };
  }
  if (/^OCF/i.test(typed)) return ofFinding(store, resolveFindingId(store, typed));
  if (/^CASE/i.test(typed)) return ofCase(store, resolveCaseId(store, typed));
  if (/^CAN[-_]/i.test(typed)) return ofCandidate(store, resolveCandidateId(store, typed));
  throw refuse(
    `Cannot publish "${typed}": expected a version such as npm:left-pad@1.3.0, or an OCF-, CAN- or CASE- ID`,
  );
}

function ofFinding(store: Store, id: string): Subject {
  const { package: version, advisories = [], severity, attack_types, disposition } = readFinding(store, id);
  if (disposition === "false_positive") throw refuse(`Cannot publish ${id}: it is marked as a false positive`);
  const facts = { advisories, severity, malicious: attack_types.includes("malware") };
  return {
    ...NOTHING,
    ...facts,
    target: id,
    entity: entityId("finding", "svc", id),
    versions: version ? [version] : [],
  };
}

function ofCandidate(store: Store, id: string): Subject {
  const { package: version, reasons, severity, state } = readCandidate(store, id);
  if (state === "dismissed") throw refuse(`Cannot publish ${id}: it was dismissed`);
  const signs = [...new Set(reasons.map(({ code }) => SIGNS[code]))];
  return { ...NOTHING, target: id, entity: entityId("candidate", "svc", id), versions: [version], signs, severity };
}

function ofCase(store: Store, id: string): Subject {
  const { candidate, findings, indicators, severity, history } = readCase(store, id);
  if (history.some(({ action, to }) => action === "status" && to === "dismissed")) {
    throw refuse(`Cannot publish ${id}: it was dismissed`);
  }
  const standing = findings.filter(({ disposition }) => disposition !== "false_positive");
  const parts = [
    ...(candidate ? [ofCandidate(store, candidate)] : []),
    ...standing.map((finding) => ofFinding(store, finding.id)).filter(({ versions }) => versions.length > 0),
  ];
  const named = indicators.flatMap(({ kind, value }) =>
    kind === "package" && /[^:]@/.test(value) ? `pkgver:${value}` : [],
  );
  return {
    target: id,
    entity: entityId("research_case", "svc", id),
    versions: [...parts.flatMap(({ versions }) => versions), ...named],
    advisories: [...new Set(parts.flatMap(({ advisories }) => advisories))],
    signs: parts.flatMap(({ signs }) => signs),
    severity,
    // One malicious package must not brand the others.
    malicious: parts.length > 0 && parts.every(({ malicious }) => malicious),
  };
}

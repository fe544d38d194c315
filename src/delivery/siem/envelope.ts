/** The body of one request. A collector may drop an event in silence for a key that it does not know, so none is added. */

import type { Store } from "../../../db/mod.ts";
import { sha256Json } from "../../base/hash/mod.ts";
import type { Finding } from "../../contracts/mod.ts";
import { readFinding } from "../../findings/mod.ts";
import type { Scrub } from "../../response/model/mod.ts";
import type { SiemFormat } from "./collector.ts";
import { type OcsfOptions, ocsfFinding } from "./ocsf.ts";

const KEPT = { evidence: 25, notes: 10, history: 20 };
const SOURCETYPES: Record<SiemFormat, string> = { json: "secops:finding", ocsf: "ocsf:detection_finding" };

export function boundedFinding(store: Store, id: string): Finding {
  const finding = readFinding(store, id, { evidenceLimit: KEPT.evidence });
  return { ...finding, notes: finding.notes.slice(-KEPT.notes), history: finding.history.slice(-KEPT.history) };
}

/** For a request that would be too large. */
export function briefFinding(finding: Finding): Finding {
  return { ...finding, asked: null, evidence: [], rule_details: [], notes: [], history: finding.history.slice(-1) };
}

/** Without `last_seen`, which moves whenever a standing condition is merely seen again. */
export function digestOf({ last_seen: _, ...content }: Finding): string {
  return sha256Json(content, 32);
}

export function envelopeOf(finding: Finding, options: OcsfOptions & { format: SiemFormat; scrub: Scrub }): string {
  const { format, host, scrub } = options;
  const event = JSON.stringify(format === "ocsf" ? ocsfFinding(finding, options) : finding, (_, value) =>
    typeof value === "string" ? scrub(value) : value,
  );
  const time = Date.parse(finding.last_seen) / 1000;
  return JSON.stringify({ time, host, source: "secops", sourcetype: SOURCETYPES[format], event: JSON.parse(event) });
}

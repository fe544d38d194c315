/** The body of one request. A collector may silently drop an event whose envelope has an unknown key, so add none. */

import type { Store } from "../../../db/mod.ts";
import { sha256Json } from "../../base/hash/mod.ts";
import type { Scrub } from "../../base/settings/mod.ts";
import type { Finding } from "../../contracts/mod.ts";
import { readFinding } from "../../findings/mod.ts";
import type { SiemFormat } from "./collector.ts";
import { type OcsfOptions, ocsfFinding } from "./ocsf.ts";

const MAX_ITEMS = { evidence: 25, notes: 10, history: 20 };
const SOURCETYPES: Record<SiemFormat, string> = { json: "secops:finding", ocsf: "ocsf:detection_finding" };

export function readBoundedFinding(store: Store, id: string): Finding {
  const finding = readFinding(store, id, { evidenceLimit: MAX_ITEMS.evidence });
  return {
    ...finding,
    notes: finding.notes.slice(-MAX_ITEMS.notes),
    history: finding.history.slice(-MAX_ITEMS.history),
  };
}

/** A smaller form of the finding, for when the full request would be too large. */
export function withoutDetails(finding: Finding): Finding {
  return { ...finding, asked: null, evidence: [], rule_details: [], notes: [], history: finding.history.slice(-1) };
}

/**
 * Shows whether a finding has changed since it was sent. It leaves out `last_seen`, which changes every time an ongoing
 * condition is seen again.
 */
export function findingDigest({ last_seen: _, ...content }: Finding): string {
  return sha256Json(content, 32);
}

export function toEnvelope(finding: Finding, options: OcsfOptions & { format: SiemFormat; scrub: Scrub }): string {
  const { format, host, scrub } = options;
  const event = JSON.stringify(format === "ocsf" ? ocsfFinding(finding, options) : finding, (_, value) =>
    typeof value === "string" ? scrub(value) : value,
  );
  const time = Date.parse(finding.last_seen) / 1000;
  return JSON.stringify({ time, host, source: "secops", sourcetype: SOURCETYPES[format], event: JSON.parse(event) });
}

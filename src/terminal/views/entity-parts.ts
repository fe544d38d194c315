/** How entities and their values are put into words, in every view of the ontology. */
import { type Entity, type Relationship, type RelationshipType, SEVERITIES, visible } from "../../contracts/mod.ts";
import { clip, pad, paint, room, type Screen } from "../screen.ts";

/** A relationship as its `from` end sees it, and as its `to` end does. */
const PHRASES: Partial<Record<RelationshipType, [string, string]>> = {
  ACTOR_MADE_DECISION: ["decided", "decided by"],
  ALERT_DERIVED_FROM_FINDING: ["raised for", "alert"],
  DECISION_ON_FINDING: ["decision on", "decision"],
  EVIDENCE_FROM_SOURCE: ["read from", "source of"],
  FINDING_HAS_INDICATOR: ["indicator", "named in"],
  FINDING_ON_ASSET: ["found on", "finding"],
  FINDING_ON_VERSION: ["concerns", "finding"],
  FINDING_SUPPORTED_BY_EVIDENCE: ["evidence", "supports"],
  OWNED_BY: ["owned by", "owns"],
  PACKAGE_HAS_VERSION: ["version", "version of"],
  RUN_INSTALLED_PACKAGE: ["installed", "installed by"],
  RUN_PRODUCED_RESULT: ["produced", "produced by"],
  RUN_STARTED_RUN: ["started", "started by"],
  RUNS_ON_ASSET: ["ran on", "ran"],
  VERSION_AFFECTED_BY_ADVISORY: ["affected by", "affects"],
};

export function inWords(name: string): string {
  return visible(name.toLowerCase().replaceAll("_", " "));
}

/** What the far end is to the entity `near`. A link that is less than certain ends in a question mark. */
export function phraseOf({ type, from, confidence }: Relationship, near: string): string {
  const [out, back] = PHRASES[type] ?? [`${inWords(type)} →`, `← ${inWords(type)}`];
  return (from === near ? out : back) + (confidence < 1 ? "?" : "");
}

export function valueText(value: unknown): string {
  if (Array.isArray(value)) return value.map(valueText).join(", ");
  return visible(typeof value === "string" ? value : JSON.stringify(value));
}

/** After `lead`: the ID, whole so that it can be copied, then the severity and as much of the name as fits. */
export function entityLine(screen: Screen, lead: string, { id, name, properties }: Entity, idWidth = 0): string {
  const severity = SEVERITIES.find((level) => level === properties.severity);
  const start = `${lead}${pad(visible(id), idWidth)}  ${severity ? `${paint(screen, severity, severity)}  ` : ""}`;
  const title = id.endsWith(name) ? "" : clip(visible(name), room(screen, start));
  return (start + paint(screen, "dim", title)).trimEnd();
}

/** The width of a column of texts, which one long text may not stretch. */
export function widthOf(texts: string[], most = 48): number {
  return Math.max(0, ...texts.map((text) => Bun.stringWidth(visible(text))).filter((width) => width <= most));
}

export function noteLine(screen: Screen, text: string): string {
  return paint(screen, "dim", text);
}

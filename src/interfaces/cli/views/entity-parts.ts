/** The pieces that every view of the ontology shares. */

import { SEVERITIES, visible } from "../../../base/mod.ts";
import type { Entity } from "../../../contracts/mod.ts";
import { clip, pad, paint, remainingWidth, type Screen } from "../terminal/mod.ts";

export function humanise(name: string): string {
  return visible(name.toLowerCase().replaceAll("_", " "));
}

/** Prints `lead`, the ID (never cut, so that it can be copied), the severity, and as much of the name as fits. */
export function entityLine(screen: Screen, lead: string, { id, name, properties }: Entity, idWidth = 0): string {
  const severity = SEVERITIES.find((level) => level === properties.severity);
  const start = `${lead}${pad(visible(id), idWidth)}  ${severity ? `${paint(screen, severity, severity)}  ` : ""}`;
  const title = id.endsWith(name) ? "" : clip(visible(name), remainingWidth(screen, start));
  return (start + paint(screen, "dim", title)).trimEnd();
}

/** The width of a column of texts. A text longer than `max` is ignored, so that it cannot stretch the column. */
export function columnWidth(texts: string[], max = 48): number {
  return Math.max(0, ...texts.map((text) => Bun.stringWidth(visible(text))).filter((width) => width <= max));
}

export function dim(screen: Screen, text: string): string {
  return paint(screen, "dim", text);
}

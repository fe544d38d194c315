import type { JSX } from "preact";
import { SEVERITIES, type Severity } from "../../../../base/severity.ts";
import type { Entity } from "../../../../contracts/mod.ts";
import { SeverityLabel } from "../ui/tags.tsx";
export function EntitySeverity({ entity }: { entity: Entity }): JSX.Element | null {
  const severity = findSeverity(entity);
  return severity ? <SeverityLabel severity={severity} /> : null;
}

function findSeverity({ properties }: Entity): Severity | undefined {
  return SEVERITIES.find((level) => level === `${properties.severity}`.toUpperCase());
}

/** The most severe first, and those without a severity last. */
export function bySeverity(a: Entity, b: Entity): number {
  const rank = (entity: Entity): number => [...SEVERITIES, undefined].indexOf(findSeverity(entity));
  return rank(a) - rank(b);
}

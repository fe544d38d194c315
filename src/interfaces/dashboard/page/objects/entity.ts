/** What every view says of an entity. */

import { SEVERITIES, type Severity } from "../../../../base/severity.ts";
import type { Entity, EntityType } from "../../../../contracts/mod.ts";
import { pageOf } from "../data/location.ts";
import { words } from "../ui/marks.tsx";

const TYPE_NAMES: Partial<Record<EntityType, string>> = {
  automation_run: "Run",
  ci_run: "CI run",
  ioc: "Indicator",
  package_version: "Version",
  remediation_action: "Action",
  research_case: "Case",
  triage_decision: "Decision",
};

/** The IDs that have a source record with a page, whose key is the first group, and whether the edge has it too. */
const OWN_PAGES: [id: RegExp, page: (key: string) => string, onEdge: boolean][] = [
  [/^finding:svc:(OCF-.+)/, pageOf.finding, true],
  [/^(asset:(?:edge|svc):.+)/, pageOf.asset, true],
  [/^case:svc:(CASE-.+)/, pageOf.case, false],
  [/^remediation_action:svc:(ACT-.+)/, pageOf.action, false],
  [/^candidate:svc:(CAN-.+)/, pageOf.candidate, false],
  [/^advisory:osv:(.+)/, pageOf.advisory, false],
];

export function entityPath(id: string, part = ""): string {
  return `/ontology/entities/${encodeURIComponent(id)}${part}`;
}

export function typeName(type: EntityType): string {
  return TYPE_NAMES[type] ?? words(type);
}

export function severityOf({ properties }: Entity): Severity | undefined {
  return SEVERITIES.find((level) => level === `${properties.severity}`.toUpperCase());
}

/** The most severe first, and those without a severity last. */
export function bySeverity(a: Entity, b: Entity): number {
  const rank = (entity: Entity): number => [...SEVERITIES, undefined].indexOf(severityOf(entity));
  return rank(a) - rank(b);
}

export function ownPageOf(id: string, isEdge: boolean): string | undefined {
  for (const [pattern, page, onEdge] of OWN_PAGES) {
    const key = pattern.exec(id)?.[1];
    if (key && (onEdge || !isEdge)) return page(key);
  }
  return undefined;
}

/** An entity's display type, and the page of the record behind it. */

import { SERVER_ID_PREFIX } from "../../../../contracts/agent-server.ts";
import type { EntityType } from "../../../../contracts/mod.ts";
import { RUNTIME_NAMES } from "../../../../contracts/runtime-names.ts";
import { pageUrl } from "../data/page-urls.ts";
import { humanize } from "../ui/format.ts";

const TYPE_NAMES: Partial<Record<EntityType, string>> = {
  automation_run: "Run",
  ci_run: "CI run",
  ioc: "Indicator",
  package_version: "Version",
  remediation_action: "Action",
  research_case: "Case",
  triage_decision: "Decision",
};

/** Entities whose source record has its own page. The pattern's first group is the record's ID. */
const RECORD_PAGES: [id: RegExp, page: (key: string) => string, existsOnEdge: boolean][] = [
  [/^finding:svc:(OCF-.+)/, pageUrl.finding, true],
  [/^(asset:(?:edge|svc):.+)/, pageUrl.asset, true],
  [new RegExp(`^automation_run:(?:${Object.keys(RUNTIME_NAMES).join("|")}):(.+)`), pageUrl.session, false],
  [/^case:svc:(CASE-.+)/, pageUrl.case, false],
  [/^remediation_action:svc:(ACT-.+)/, pageUrl.action, false],
  [/^candidate:svc:(CAN-.+)/, pageUrl.candidate, false],
  [/^advisory:osv:(.+)/, pageUrl.advisory, false],
];

export function typeName(type: EntityType): string {
  return TYPE_NAMES[type] ?? humanize(type);
}

export function entityTypeName({ id, type }: { id: string; type: EntityType }): string {
  return id.startsWith(SERVER_ID_PREFIX) ? "MCP server" : typeName(type);
}

export function findRecordPageUrl(id: string, isEdge: boolean): string | undefined {
  for (const [pattern, page, existsOnEdge] of RECORD_PAGES) {
    const key = pattern.exec(id)?.[1];
    if (key && (existsOnEdge || !isEdge)) return page(key);
  }
  return undefined;
}

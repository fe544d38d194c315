/** The responses of the routes that read many findings. */

import { readNumber, type Store } from "../../../../db/mod.ts";
import {
  formatTime,
  normaliseRuleId,
  parsePageRequest,
  parseSeverityFilter,
  parseTimeParameter,
  requireWords,
  SEVERITIES,
  TACTICS,
  toPage,
} from "../../../base/mod.ts";
import type { FindingSummary, FindingsOverview, FindingsPage, FindingsQuery } from "../../../contracts/mod.ts";
import { DISPOSITIONS, type Finding, STATUSES } from "../../../contracts/mod.ts";
import {
  countFindings,
  type FindingFilter,
  findingTimeRange,
  groupFindings,
  listFindings,
} from "../../../findings/mod.ts";
import { buildOverview, buildTimeAxis } from "../mod.ts";

function parseFindingFilter(query: FindingsQuery): FindingFilter {
  return {
    severities: parseSeverityFilter(query),
    statuses: requireWords("status", query.status, STATUSES),
    dispositions: requireWords("disposition", query.disposition, DISPOSITIONS),
    rules: query.rule?.split(",").map(normaliseRuleId),
    tactics: requireWords("tactic", query.tactic, TACTICS),
    session: query.session,
    since: parseTimeParameter("since", query.since),
    until: parseTimeParameter("until", query.until),
    search: query.search,
  };
}

export function findingsPage(store: Store, query: FindingsQuery): FindingsPage {
  const filter = parseFindingFilter(query);
  const request = parsePageRequest<[rank: number, lastSeen: number, id: string]>(query, "number number string");
  const { after: key, limit } = request;
  const after = key && { severity: SEVERITIES[key[0]] ?? "INFO", lastSeen: key[1], id: key[2] };
  const rows = [...listFindings(store, { ...filter, after, limit: limit + 1 })].map(toFindingSummary);
  const page = toPage(rows, request, ({ severity, last_seen, id }) => [
    SEVERITIES.indexOf(severity),
    Date.parse(last_seen),
    id,
  ]);
  return { ...page, severity_breakdown: countFindings(store, filter) };
}

export function findingsOverview(store: Store, query: FindingsQuery): FindingsOverview {
  const { rules, tactics, ...filter } = parseFindingFilter(query);
  const now = Date.now();
  // The time range ignores the search, which is slow and would move the chart's axis with every letter typed.
  const { first, last } = findingTimeRange(store, { ...filter, search: undefined });
  const end = filter.until === undefined ? Math.max(now, last ?? now) : filter.until - 1;
  const axis = buildTimeAxis(filter.since ?? first ?? end, end);
  const scanned = readNumber(store, "last_run_at");
  return {
    ...buildOverview(groupFindings(store, filter, axis), axis, { rules, tactics }),
    last_scan: scanned ? formatTime(scanned) : null,
  };
}

function toFindingSummary({ asked, evidence, rule_details, notes, history, ...summary }: Finding): FindingSummary {
  return summary;
}

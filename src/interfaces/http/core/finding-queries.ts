/** The answers to the routes that read many findings. */
import { readNumber, type Store } from "../../../../db/mod.ts";
import { formatTime, queryTimeOf, ruleId, SEVERITIES, severitiesOf, TACTICS, wordsOf } from "../../../base/mod.ts";
import type { FindingSummary, FindingsOverview, FindingsPage, FindingsQuery } from "../../../contracts/mod.ts";
import { DISPOSITIONS, type Finding, ONTOLOGY_LIMITS, STATUSES } from "../../../contracts/mod.ts";
import { countFindings, type FindingFilter, findingSpan, groupFindings, listFindings } from "../../../findings/mod.ts";
import { axisOver, overviewOf } from "../mod.ts";
import { pageOf } from "./paging.ts";

function filterOf(query: FindingsQuery): FindingFilter {
  return {
    severities: severitiesOf(query),
    statuses: wordsOf("status", query.status, STATUSES),
    dispositions: wordsOf("disposition", query.disposition, DISPOSITIONS),
    rules: query.rule?.split(",").map(ruleId),
    tactics: wordsOf("tactic", query.tactic, TACTICS),
    session: query.session,
    since: queryTimeOf("since", query.since),
    until: queryTimeOf("until", query.until),
    search: query.search,
  };
}

export function findingsPage(store: Store, query: FindingsQuery): FindingsPage {
  const filter = filterOf(query);
  const { items, next_cursor } = pageOf<Finding>(
    {
      items: (place) =>
        listFindings(store, {
          ...filter,
          after: place && { severity: SEVERITIES[place[0]] ?? "INFO", lastSeen: -place[1], id: place[2] },
          // One more shows whether a page follows. With a limit, SQLite sorts only what it keeps.
          limit: (query.limit ?? ONTOLOGY_LIMITS.page.usual) + 1,
        }),
      placeOf: ({ severity, last_seen, id }) => [SEVERITIES.indexOf(severity), -Date.parse(last_seen), id],
    },
    query,
  );
  return { items: items.map(summaryOf), next_cursor, severity_breakdown: countFindings(store, filter) };
}

export function findingsOverview(store: Store, query: FindingsQuery): FindingsOverview {
  const { rules, tactics, ...filter } = filterOf(query);
  const now = Date.now();
  // Without the search, which is costly, and should not move the axis with each letter.
  const { first, last } = findingSpan(store, { ...filter, search: undefined });
  const end = filter.until === undefined ? Math.max(now, last ?? now) : filter.until - 1;
  const axis = axisOver(filter.since ?? first ?? end, end);
  const scanned = readNumber(store, "last_run_at");
  return {
    ...overviewOf(groupFindings(store, filter, axis), axis, { rules, tactics }),
    last_scan: scanned ? formatTime(scanned) : null,
  };
}

function summaryOf({ asked, evidence, rule_details, notes, history, ...summary }: Finding): FindingSummary {
  return summary;
}

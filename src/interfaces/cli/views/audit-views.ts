/** What the `audit` commands print. */
import type { AccessEntry, LatestAccess } from "../../../audit/access-log/mod.ts";
import { type AuditEntry, type AuditFilter, countAudit, listAudit } from "../../../audit/mod.ts";
import { counted, visible } from "../../../base/mod.ts";
import type { AuditVerdict } from "../../../contracts/mod.ts";
import type { Context } from "../context.ts";
import { jsonList, type Result } from "../result.ts";
import { clip, pad, paint, remainingWidth, type Screen } from "../terminal/mod.ts";
import { checkLimit } from "./limited-list.ts";
import { formatTimestamp } from "./times.ts";

export function auditListResult({ store, screen }: Context, filter: AuditFilter): Result {
  const entries = listAudit(store, filter);
  const { truncated, hint } = checkLimit(filter.limit, () => countAudit(store, filter), "entry", "entries");
  return { value: jsonList("entries", entries, { truncated }), view: () => auditTable(entries, screen), hint };
}

export function verdictResult(verdict: AuditVerdict): Result {
  if (!verdict.ok) {
    const error = `The audit trail is broken: ${verdict.problem}`;
    return { value: { ...verdict, error }, view: () => [], errors: [error] };
  }
  const summary = `The audit trail is intact: ${counted(verdict.entries, "entry", "entries")}.`;
  const redacted = verdict.redacted
    ? [
        `Secrets were masked afterwards in ${verdict.redacted} of them. The audit.redacted entries say when, and in which.`,
      ]
    : [];
  return { value: verdict, view: () => [summary, ...redacted, `Head: ${verdict.head}`] };
}

export function accessLogResult(latest: LatestAccess): Result {
  const { entries, truncated } = latest;
  function hint(): string | false {
    if (truncated)
      return `Showing the latest ${counted(entries.length, "entry", "entries")}. Raise --limit to see older ones.`;
    return entries.length === 0 && "No requests to show.";
  }
  return { value: latest, view: () => entries.map(accessLine), hint };
}

function accessLine({ time, actor, status, method, route, subject, code, count }: AccessEntry): string {
  const request = [`${method} ${route}`, subject, code, count > 1 && `${count} times`].filter(Boolean);
  return visible([time, (actor ?? "-").padEnd(21), status, ...request].join("  "));
}

/** One line for each entry: when, who, which action, and what it changed. */
function* auditTable(entries: Iterable<AuditEntry>, screen: Screen): Generator<string> {
  for (const { seq, time, actor, action, subject, detail } of entries) {
    const stamp = paint(screen, "dim", `${String(seq).padStart(4)}  ${formatTimestamp(time)}`);
    const lead = `${stamp}  ${pad(visible(actor), 8)}  ${pad(visible(action), 19)}  `;
    yield lead + clip(visible(`${subject}  ${describe(detail)}`.trimEnd()), remainingWidth(screen, lead));
  }
}

function describe({ from, to, title, text, kind, runner }: AuditEntry["detail"]): string {
  const change = [from, to].filter(Boolean).map(shortenHash).join(" → ");
  return [change, title, text, kind, runner].filter(Boolean).join("  ");
}

function shortenHash(value: unknown): string {
  return String(value).replace(/^([0-9a-f]{12})[0-9a-f]{20,}$/, "$1");
}

import type { AuditEntry } from "../../../audit/mod.ts";
import { visible } from "../../../base/mod.ts";
import { clip, pad, paint, room, type Screen } from "../terminal/mod.ts";
import { clockOf, dayOf } from "./times.ts";

/** Entries one to a line: who did what to which. */
export function* auditTable(entries: Iterable<AuditEntry>, screen: Screen): Generator<string> {
  for (const { seq, time, actor, action, subject, detail } of entries) {
    const stamp = paint(screen, "dim", `${String(seq).padStart(4)}  ${dayOf(time)} ${clockOf(time)}`);
    const lead = `${stamp}  ${pad(visible(actor), 8)}  ${pad(visible(action), 19)}  `;
    yield lead + clip(visible(`${subject}  ${describe(detail)}`.trimEnd()), room(screen, lead));
  }
}

function describe({ from, to, title, text, kind, runner }: AuditEntry["detail"]): string {
  const change = [from, to].filter(Boolean).map(shortenHash).join(" → ");
  return [change, title, text, kind, runner].filter(Boolean).join("  ");
}

function shortenHash(value: unknown): string {
  return String(value).replace(/^([0-9a-f]{12})[0-9a-f]{20,}$/, "$1");
}

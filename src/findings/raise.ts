/**
 * Findings that do not come from a rule match, such as a vulnerable package. The code that detects a condition raises
 * the finding under a key, and closes it when the condition is gone.
 */
import { incrementCounter, perStore, readMeta, type Store } from "../../db/mod.ts";
import { atLeast, LIMITS, type Severity, severityRank } from "../base/mod.ts";
import { cleanIdentifier, cleanText } from "../base/redact/mod.ts";
import type { Disposition, Evidence, MatchedRule, Status } from "../contracts/mod.ts";
import { hashFindingId } from "./episode.ts";
import { recordChange, SYSTEM_ACTOR } from "./history.ts";
import { appendNote, changeTriage } from "./triage.ts";
import { raiseAlert } from "./update-severity.ts";

const TITLE_LENGTH = 300;
const TEXT_LENGTH = 1000;

export interface RaisedEvidence extends Pick<Evidence, "kind" | "tool" | "summary" | "outcome" | "locator"> {
  /** A stored event's ID, or any other that is the same each time and unique to this machine. */
  id: string;
  time: number;
}

/** Everything about a finding except its triage. Its text is redacted when it is stored. */
export interface RaisedFinding {
  id: string;
  title: string;
  /** Its severity becomes the finding's. Its title must be fixed text, since the title is sent to the edge. */
  rule: MatchedRule;
  /** Without a session, a word for where the finding comes from. */
  runtime: string;
  session?: { id: string; key: string | null };
  package?: string;
  advisories?: string[];
  /** At least one. It replaces what the finding had. */
  evidence: RaisedEvidence[];
  /** When the condition was last seen to hold, if that is later than its evidence. */
  confirmedAt?: number;
}

interface StoredFinding {
  severity: Severity;
  status: Status;
  disposition: Disposition;
  digest: string | null;
}

const statements = perStore(({ sqlite }) => ({
  stored: sqlite.prepare<StoredFinding, [string]>(
    "SELECT severity, status, disposition, digest FROM findings JOIN raised_findings ON finding_id = id WHERE id = ?",
  ),
  closer: sqlite.prepare<{ actor: string }, [string]>(
    "SELECT actor FROM finding_history WHERE finding_id = ? AND action = 'status' ORDER BY id DESC LIMIT 1",
  ),
  finding: sqlite.prepare(
    `INSERT INTO findings (id, title, severity, status, disposition, runtime, session, session_key, first_seen, last_seen,
       last_run, revision) VALUES (?, ?, ?, 'open', 'unreviewed', ?, ?, ?, ?, ?, ?, ?)
     ON CONFLICT DO UPDATE SET title = excluded.title, severity = excluded.severity, revision = excluded.revision,
       first_seen = min(first_seen, excluded.first_seen), last_seen = max(last_seen, excluded.last_seen),
       last_run = max(last_run, excluded.last_run)`,
  ),
  raised: sqlite.prepare(
    "INSERT OR REPLACE INTO raised_findings (finding_id, package, advisories, digest) VALUES (?, ?, ?, ?)",
  ),
  lapse: sqlite.prepare("UPDATE raised_findings SET digest = NULL WHERE finding_id = ? AND digest IS NOT NULL"),
  clear: ["finding_rules", "evidence"].map((table) => sqlite.prepare(`DELETE FROM ${table} WHERE finding_id = ?`)),
  rule: sqlite.prepare(
    "INSERT INTO finding_rules (finding_id, rule, seq, severity, headline, wording) VALUES (?, ?, 1, ?, ?, ?)",
  ),
  evidence: sqlite.prepare(
    `INSERT INTO evidence (finding_id, seq, event_id, kind, time, tool, summary, outcome, locator, weight)
     VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, 0)`,
  ),
}));

/** The ID for a key. Without a session the machine's asset key is in it, so that machines never collide at the edge. */
export function raisedFindingId(store: Store, key: string[], owner?: { runtime: string; session: string }): string {
  return hashFindingId([owner?.runtime ?? null, owner?.session ?? readMeta(store, "asset_key"), ...key]);
}

export function isRaised(store: Store, id: string): boolean {
  return statements(store).stored.get(id) !== null;
}

/**
 * Opens or updates a finding, in the caller's transaction. Raising the same content again changes nothing. If its cause
 * had gone and is back, it is reopened, unless an analyst dismissed it. `run` is the scan that counts it if it is new,
 * is back or is more severe.
 */
export function raiseFinding(
  store: Store,
  raised: RaisedFinding,
  { run = 0 }: { run?: number } = {},
): "opened" | "reopened" | "updated" | "unchanged" {
  const { id, rule } = raised;
  const { severity } = rule;
  const before = statements(store).stored.get(id);
  const digest = Bun.hash(JSON.stringify(raised)).toString(36);
  if (before?.digest === digest) return "unchanged";

  const recurred = before?.digest === null && needsAction(before) && !wasDismissed(store, id, before);
  const rose = !before || severityRank(severity) > severityRank(before.severity);
  const shouldReport = recurred || (rose && (!before || (needsAction(before) && before.status !== "closed")));
  const title = cleanText(raised.title, TITLE_LENGTH);
  save(store, { ...raised, title }, { digest, run: shouldReport ? run : 0 });
  if (severity !== before?.severity) {
    const change = { from: before?.severity ?? null, to: severity, detail: { title } };
    recordChange(store, id, { actor: SYSTEM_ACTOR, action: before ? "severity" : "created", ...change });
  }
  if (recurred && before.status === "closed") {
    changeTriage(store, id, { field: "status", to: "open", actor: SYSTEM_ACTOR });
  }
  if (shouldReport && atLeast(severity, "HIGH")) raiseAlert(store, { findingId: id, severity, title });
  if (!before) return "opened";
  return recurred ? "reopened" : "updated";
}

/**
 * Closes a raised finding whose cause is gone, with the reason as a note, in the caller's transaction. That happens
 * only once, so a finding that an analyst then reopens stays open. Returns whether its status changed.
 */
export function closeFinding(store: Store, id: string, reason: string): boolean {
  if (statements(store).lapse.run(id).changes === 0) return false;
  appendNote(store, id, { author: SYSTEM_ACTOR, text: cleanText(reason, TEXT_LENGTH) });
  return changeTriage(store, id, { field: "status", to: "closed", actor: SYSTEM_ACTOR }).from !== "closed";
}

function needsAction({ disposition }: StoredFinding): boolean {
  return disposition === "unreviewed" || disposition === "true_positive";
}

/**
 * Closing a true positive means that it was fixed, so a recurrence is reported. Any other close by an analyst dismisses
 * the finding.
 */
function wasDismissed(store: Store, id: string, { status, disposition }: StoredFinding): boolean {
  if (status !== "closed" || disposition === "true_positive") return false;
  return statements(store).closer.get(id)?.actor !== SYSTEM_ACTOR;
}

function save(store: Store, raised: RaisedFinding, { digest, run }: { digest: string; run: number }): void {
  const write = statements(store);
  const { id, title, runtime, session, advisories } = raised;
  const { id: rule, severity, why, advice, ...fixed } = raised.rule;
  const evidence = raised.evidence.toSorted((a, b) => a.time - b.time);
  const [first, last] = [evidence[0], evidence.at(-1)];
  if (!first || !last) throw new Error(`Cannot raise finding ${id}: it has no evidence`);

  const lastSeen = Math.max(last.time, raised.confirmedAt ?? 0);
  const owner = [runtime, session?.id ?? null, session?.key ?? null];
  write.finding.run(id, title, severity, ...owner, first.time, lastSeen, run, incrementCounter(store, "revision"));
  write.raised.run(id, raised.package ?? null, advisories ? JSON.stringify(advisories) : null, digest);
  for (const clear of write.clear) clear.run(id);
  const wording = { ...fixed, why: cleanText(why, TEXT_LENGTH), advice: cleanText(advice, TEXT_LENGTH) };
  write.rule.run(id, rule, severity, title, JSON.stringify(wording));
  for (const [index, item] of evidence.entries()) {
    const [summary, locator] = [
      cleanText(item.summary, LIMITS.summaryLength),
      cleanIdentifier(item.locator, TEXT_LENGTH),
    ];
    write.evidence.run(id, index + 1, item.id, item.kind, item.time, item.tool, summary, item.outcome, locator);
  }
}

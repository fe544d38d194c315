import { gt, inArray, or, type SQL, sql } from "drizzle-orm";
import type { SQLiteColumn } from "drizzle-orm/sqlite-core";
import { tables } from "../../../db/mod.ts";
import { formatTime } from "../../base/mod.ts";
import { projectName } from "../../findings/mod.ts";
import { installsBySession } from "../../supply-chain/mod.ts";
import {
  assetId,
  type BatchDraft,
  type ClaimTimes,
  claimTimes,
  observedAt,
  type RevisionRange,
  sessionId,
} from "../records.ts";
import { addInstalls } from "./installs.ts";

const { sessions } = tables;

/** Its `parent` is the parent session's ID or key, whichever the runtime gives. */
type Session = typeof sessions.$inferSelect;

/** Agent sessions, with the packages that they installed and the sessions that they started. */
export function readSessions(draft: BatchDraft, { after, limit }: RevisionRange): number[] {
  const { entities, relationships, events } = draft.records;
  const rows = draft.store.db
    .select()
    .from(sessions)
    .where(gt(sessions.revision, after))
    .orderBy(sessions.revision)
    .limit(limit)
    .all();
  const installs = installsBySession(
    draft.store,
    rows.map(({ id }) => id),
  );
  for (const row of rows) {
    const [id, times] = [sessionId(row), sessionTimes(row)];
    entities.push({
      id,
      type: "automation_run",
      name: sessionName(row),
      aliases: [row.session],
      source_record_id: row.session,
      properties: { runtime: row.runtime, tool_calls: row.toolCalls },
      ...times,
    });
    relationships.push({ type: "RUNS_ON_ASSET", from: id, to: assetId(draft), ...times });
    events.push({ entity_id: id, type: "session.started", time: times.first_seen, summary: "The session started" });
    addInstalls(draft, { id, observedAt: times.observed_at }, installs.get(row.id) ?? []);
  }
  linkParents(draft, rows);
  return rows.map(({ revision }) => revision);
}

/** Never its first prompt: a name outlives the events that retention prunes, and is shown to language models. */
function sessionName({ key, project, firstSeen }: Session): string | undefined {
  const folder = projectName(project);
  return key || (folder && `${folder}, ${formatTime(firstSeen).slice(0, 16).replace("T", " ")} UTC`);
}

/** The list is one JSON parameter, because a large batch has more names than SQLite takes parameters. */
function isAmong(column: SQLiteColumn, names: (string | null)[]): SQL {
  return inArray(column, sql`(SELECT value FROM json_each(${JSON.stringify(names)}))`);
}

function sessionTimes({ firstSeen, lastSeen, revision }: Session): ClaimTimes {
  return claimTimes(observedAt(lastSeen, revision), firstSeen, lastSeen);
}

/** A parent and its sub-agent may be read in either order, so each page looks for both its parents and its children. */
function linkParents({ store, records }: BatchDraft, page: Session[]): void {
  const { db } = store;
  const names = page.flatMap(({ session, key }) => [session, key]);
  const childrenOfPage = db.select().from(sessions).where(isAmong(sessions.parent, names)).all();
  const children = [...page.filter(({ parent }) => parent !== null), ...childrenOfPage];
  if (children.length === 0) return;
  const parents = children.map(({ parent }) => parent);
  const candidates = db
    .select()
    .from(sessions)
    .where(or(isAmong(sessions.session, parents), isAmong(sessions.key, parents)))
    .orderBy(sessions.firstSeen, sessions.id)
    .all();
  for (const child of new Map(children.map((row) => [row.id, row])).values()) {
    const others = candidates.filter(({ id, runtime }) => id !== child.id && runtime === child.runtime);
    // A key moves to a new session at each reset, so it means the session that had the key when the child began.
    const parent =
      others.find(({ session }) => session === child.parent) ??
      others.findLast(({ key, firstSeen }) => key === child.parent && firstSeen <= child.firstSeen);
    if (!parent) continue;
    records.relationships.push({
      type: "RUN_STARTED_RUN",
      from: sessionId(parent),
      to: sessionId(child),
      ...sessionTimes(child),
    });
  }
}

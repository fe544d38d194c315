import { perStore, type Store } from "../../db/mod.ts";
import { formatTime, LIMITS } from "../base/mod.ts";
import type { Asked } from "../contracts/mod.ts";
import { bumpRevision } from "./history.ts";

interface Prompt {
  seq: number;
  id: string;
  time: number;
  author: string;
  text: string;
}

/** A prompt this short, such as "yes, go ahead", does not say what was asked. */
const MAX_REPLY_LENGTH = 16;
const PROMPTS =
  "SELECT seq, id, time, tool AS author, summary AS text FROM events WHERE thread_id = ? AND kind = 'prompt'";
const LAST = "ORDER BY seq DESC LIMIT 1";

const statements = perStore(({ sqlite }) => ({
  root: sqlite.prepare<{ id: number | null }, [number]>("SELECT root_id AS id FROM threads WHERE id = ?"),
  any: sqlite.prepare<Prompt, [thread: number, seq: number]>(`${PROMPTS} AND seq < ? ${LAST}`),
  request: sqlite.prepare<Prompt, [thread: number, seq: number]>(
    `${PROMPTS} AND seq < ? AND tool <> 'runtime' ${LAST}`,
  ),
  earlier: sqlite.prepare<Prompt, [thread: number, seq: number]>(
    `${PROMPTS} AND seq < ? AND tool = 'user' AND length(summary) > ${MAX_REPLY_LENGTH} ${LAST}`,
  ),
  // By time, because one thread's events can have been stored after another's later ones.
  ofRoot: sqlite.prepare<Prompt, [thread: number, time: number]>(
    `${PROMPTS} AND time <= ? ORDER BY tool = 'user' DESC, seq DESC LIMIT 1`,
  ),
  // An exported event can have been stored before its prompt.
  beforeExported: sqlite.prepare<Prompt, [thread: number, time: number, seq: number]>(
    `${PROMPTS} AND (time, seq) < (?2, ?3) AND (SELECT origin FROM events WHERE seq = ?3) IS NOT NULL
     ORDER BY time DESC, seq DESC LIMIT 1`,
  ),
  exportedSince: sqlite.prepare<{ id: string; seq: number; time: number }, [thread: number, time: number]>(
    `SELECT findings.id, seq, time FROM findings CROSS JOIN events ON seq = first_seq
     WHERE findings.thread_id = ? AND time >= ? AND origin IS NOT NULL`,
  ),
  replace: sqlite.prepare<void, [asked: string, finding: string]>(
    "UPDATE findings SET asked = ?1 WHERE id = ?2 AND asked IS NOT ?1",
  ),
}));

/**
 * The last prompt before an event. Unless the user spoke to a sub-agent directly, its prompt is the one that its family
 * was working on when it got its task.
 */
export function findAsked(store: Store, event: { threadId: number; seq: number; time: number }): Asked | null {
  const { root, any, request, ofRoot, beforeExported } = statements(store);
  const { threadId, time } = event;
  const byTime = beforeExported.get(threadId, time, event.seq);
  const seq = byTime ? byTime.seq + 1 : event.seq;
  const rootId = root.get(threadId)?.id;
  if (!rootId) return withEarlier(store, threadId, any.get(threadId, seq));
  const own = request.get(threadId, seq);
  const inherited = own?.author === "user" ? null : withEarlier(store, rootId, ofRoot.get(rootId, own?.time ?? time));
  return inherited ? { ...inherited, ...(own && { task: own.text }) } : toAsked(own ?? any.get(threadId, seq));
}

/** Gives a prompt that was just stored to the findings on exported events that followed it, in the caller's transaction. */
export function updateAsked(store: Store, prompt: { threadId: number; time: number }): void {
  const { exportedSince, replace } = statements(store);
  const { threadId } = prompt;
  for (const { id, seq, time } of exportedSince.all(threadId, prompt.time)) {
    const asked = findAsked(store, { threadId, seq, time });
    if (asked && replace.run(JSON.stringify(asked), id).changes > 0) bumpRevision(store, id);
  }
}

/** Adds the request that a short reply, or a message of the runtime's such as a skill's text, follows from. */
function withEarlier(store: Store, threadId: number, prompt: Prompt | null): Asked | null {
  const asked = toAsked(prompt);
  if (!prompt || !asked || (prompt.author === "user" && prompt.text.length > MAX_REPLY_LENGTH)) return asked;
  const earlier = statements(store).earlier.get(threadId, prompt.seq);
  // A reply can come at any time, but a late message of the runtime's, such as a scheduled job, is a new matter.
  const follows = earlier && (prompt.author === "user" || prompt.time - earlier.time <= LIMITS.episodeGapMs);
  return follows ? { ...asked, earlier: earlier.text } : asked;
}

function toAsked(prompt: Prompt | null): Asked | null {
  return prompt && { event_id: prompt.id, time: formatTime(prompt.time), author: prompt.author, text: prompt.text };
}

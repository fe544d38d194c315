import { perStore, type Store } from "../../db/mod.ts";
import { formatTime } from "../base/mod.ts";
import type { Asked } from "../contracts/mod.ts";

interface Prompt {
  id: string;
  time: number;
  author: string;
  text: string;
}

const PROMPTS = "SELECT id, time, tool AS author, summary AS text FROM events WHERE thread_id = ? AND kind = 'prompt'";
const LAST = "ORDER BY seq DESC LIMIT 1";

const statements = perStore(({ sqlite }) => ({
  root: sqlite.prepare<{ id: number | null }, [number]>("SELECT root_id AS id FROM threads WHERE id = ?"),
  any: sqlite.prepare<Prompt, [thread: number, seq: number]>(`${PROMPTS} AND seq < ? ${LAST}`),
  request: sqlite.prepare<Prompt, [thread: number, seq: number]>(
    `${PROMPTS} AND seq < ? AND tool <> 'runtime' ${LAST}`,
  ),
  // By time, because one thread's events can have been stored after another's later ones.
  ofRoot: sqlite.prepare<Prompt, [thread: number, time: number]>(
    `${PROMPTS} AND time <= ? ORDER BY tool = 'user' DESC, seq DESC LIMIT 1`,
  ),
}));

/**
 * The last prompt before an event. Unless the user spoke to a sub-agent directly, its prompt is the one that its family
 * was working on when it got its task.
 */
export function findAsked(store: Store, event: { threadId: number; seq: number; time: number }): Asked | null {
  const { root, any, request, ofRoot } = statements(store);
  const { threadId, seq, time } = event;
  const rootId = root.get(threadId)?.id;
  if (!rootId) return toAsked(any.get(threadId, seq));
  const own = request.get(threadId, seq);
  const inherited = own?.author === "user" ? null : toAsked(ofRoot.get(rootId, own?.time ?? time));
  return inherited ? { ...inherited, ...(own && { task: own.text }) } : toAsked(own ?? any.get(threadId, seq));
}

function toAsked(prompt: Prompt | null): Asked | null {
  return prompt && { event_id: prompt.id, time: formatTime(prompt.time), author: prompt.author, text: prompt.text };
}

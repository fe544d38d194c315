import { expect, test } from "bun:test";
import { join } from "node:path";
import { openStore } from "../../db/mod.ts";
import { findAsked } from "../../src/findings/asked.ts";
import { useFolders } from "../db/scratch.ts";

const newFolder = useFolders();
const [MAIN, CHILD] = [1, 2];
const MINUTE_MS = 60_000;
const REQUEST = "Please tidy up the build.";

type Prompt = [thread: number, author: string, text: string, minute: number];

test.each<[string, number, Prompt[], object]>([
  ["a short reply", MAIN, [[MAIN, "user", "yes", 90]], { text: "yes", earlier: REQUEST }],
  ["a scheduled job", MAIN, [[MAIN, "runtime", "Check mail.", 90]], { text: "Check mail." }],
  ["a skill's text", MAIN, [[MAIN, "runtime", "Say hello.", 1]], { text: "Say hello.", earlier: REQUEST }],
  ["a sub-agent with no prompt", CHILD, [], { text: REQUEST }],
  ["a sub-agent that the user spoke to", CHILD, [[CHILD, "user", "Stop.", 1]], { text: "Stop." }],
  [
    "a sub-agent that works on in the background",
    CHILD,
    [
      [CHILD, "agent", "Look around.", 1],
      [MAIN, "user", "Now do something else entirely.", 2],
    ],
    { text: REQUEST, task: "Look around." },
  ],
])("what was asked, with %s", (_, threadId, prompts, expected) => {
  using store = openStore(join(newFolder(), "secops.db"));
  store.sqlite.run("INSERT INTO threads (id, runtime, name, root_id) VALUES (1, 'r', '', NULL), (2, 'r', 'a', 1)");
  for (const [thread, author, text, minute] of [[MAIN, "user", REQUEST, 0] as Prompt, ...prompts]) {
    store.sqlite.run(
      `INSERT INTO events (id, thread_id, kind, time, tool, summary, outcome, counted, locator, analyser, read_at, held)
       VALUES ('', ?, 'prompt', ?, ?, ?, 'succeeded', 0, '', 0, 0, 0)`,
      [thread, minute * MINUTE_MS, author, text],
    );
  }
  const { text, earlier, task } = findAsked(store, { threadId, seq: 100, time: 100 * MINUTE_MS }) ?? {};
  expect<object>({ text, earlier, task }).toEqual(expected);
});

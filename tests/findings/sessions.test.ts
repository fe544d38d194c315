import { expect, test } from "bun:test";
import { tables } from "../../db/mod.ts";
import { findSession, listSessions, sessionTitle } from "../../src/findings/mod.ts";
import { useFolders } from "../db/scratch.ts";
import { FindingFixture } from "./finding-fixture.ts";

const newFolder = useFolders();

test.each([
  [{ key: "agent:main:main", project: "/srv/shop", first_prompt: "Hello" }, "agent:main:main"],
  [{ key: null, project: "/srv/shop/", first_prompt: "\nFix the\n  build" }, "shop: Fix the build"],
  [{ key: null, project: "C:\\work\\shop", first_prompt: null }, "shop"],
  [{ key: null, project: null, first_prompt: "x".repeat(200) }, `${"x".repeat(79)}…`],
  [{ key: null, project: "/srv/shop/.worktrees/2", first_prompt: "Go on" }, "shop/2: Go on"],
  [{ key: null, project: "C:\\shop\\.claude\\worktrees\\fix\\", first_prompt: null }, "shop/fix"],
  [{ key: null, project: "/srv/shop/.worktrees/2/web", first_prompt: null }, "web"],
  [{ key: null, project: `/${"x".repeat(900)}`, first_prompt: "Hello" }, `${"x".repeat(47)}…: Hello`],
  [{ key: null, project: "/", first_prompt: "Hello" }, "Hello"],
  [{ key: null, project: null, first_prompt: null }, ""],
])("a session's title (%#)", (session, title) => {
  expect(sessionTitle(session)).toBe(title);
});

test("a sub-agent that names its parent by key belongs to the session that had the key when it began", () => {
  using book = new FindingFixture(newFolder());
  const { store } = book;
  const rows = [
    { session: "before-reset", key: "chat", firstSeen: 10 },
    { session: "after-reset", key: "chat", firstSeen: 30 },
    { session: "early", parent: "chat", firstSeen: 20 },
    { session: "late", parent: "chat", firstSeen: 40 },
    { session: "by-id", parent: "before-reset", firstSeen: 50 },
  ].map((row) => ({ ...row, runtime: "openclaw", lastSeen: row.firstSeen, toolCalls: 0, lastRun: 1, revision: 1 }));
  store.db.insert(tables.sessions).values(rows).run();
  const started = (id) => Array.from(listSessions(store, { parent: findSession(store, id) }), ({ id }) => id);
  expect([started("before-reset"), started("after-reset")]).toEqual([["by-id", "early"], ["late"]]);
  expect(Array.from(listSessions(store, { ids: ["late", "absent", "earl"] }), ({ id }) => id)).toEqual(["late"]);
});

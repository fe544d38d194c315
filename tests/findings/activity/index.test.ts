import { expect, test } from "bun:test";
import { tables, writeMeta } from "../../../db/mod.ts";
import {
  checkIndicators,
  readReach,
  rollUpActivity,
  searchActivity,
  streamActivity,
} from "../../../src/app/activity.ts";
import { createDemoMachine } from "../../../src/app/demo/machine.ts";
import { OUTCOMES, ROLLUPS } from "../../../src/contracts/mod.ts";
import { SEGMENT_SEQS } from "../../../src/findings/activity/blocks/block-store.ts";
import { updateActivityIndex } from "../../../src/findings/activity/blocks/mod.ts";

const START = Date.UTC(2026, 2, 1);
const HOSTS = ["example.com", "api.example.com", "notexample.com", "example.com.evil.test", "10.1.2.3", "10.2.0.1"];
const FILES = ["~/.aws", "~/.aws/config", "~/.awsome", "~/app/.aws/x", "/etc/hosts", "/etc", "~/app/Ünï.ts"];
const PIECES = ["git", "Git", "it", " ", " ", "\n", "/", "status", "%", "_", '"', "*", "É", "ΟΔΟΣ", "😀", "a", "aa"];
const SESSIONS = [1, 2, 3, 4].map((id) => ({
  id,
  session: `session-${id}`,
  runtime: id % 2 ? "codex" : "pi",
  project: `/home/dev/${id > 2 ? "app" : "api"}`,
}));

function seeded(seed) {
  let count = 0;
  const below = (size) => Bun.hash.xxHash32(`${seed} ${count++}`) % size;
  const pick = (list) => list[below(list.length)];
  const some = (list, most) => Array.from({ length: below(most + 1) }, () => pick(list));
  return { below, pick, some, maybe: (make) => (below(4) === 0 ? make() : undefined) };
}

/** Writes calls straight into the store, and keeps them as plain objects too. */
function createWorld(machine) {
  const { db, sqlite } = machine.store;
  const calls = new Map();
  let lastSeq = 0;
  for (const { id, runtime, ...session } of SESSIONS) {
    const counts = { firstSeen: 0, lastSeen: 0, toolCalls: 0, lastRun: 0, revision: 0 };
    db.insert(tables.sessions)
      .values({ id, runtime, ...session, ...counts })
      .run();
    db.insert(tables.threads).values({ id, runtime, sessionId: id, name: "" }).run();
  }
  const insert =
    sqlite.query(`INSERT INTO events (seq, id, thread_id, kind, time, tool, summary, outcome, counted, locator,
    effects, analyser, read_at, held) VALUES (?1, 'id-' || ?1, ?2, 'call', ?3, ?4, ?5, ?6, 1, '', ?7, 1, 0, 0)`);
  const effectsOf = ({ hosts, files, packages }) =>
    JSON.stringify([
      ...hosts.map((target) => ({ kind: "fetch", target })),
      ...files.map((target) => ({ kind: "read", target })),
      ...packages.map((target) => ({ kind: "install", target, class: ["npm"] })),
    ]);
  return {
    calls,
    add(call, gap) {
      lastSeq += gap;
      calls.set(lastSeq, { ...call, seq: lastSeq });
      insert.run(lastSeq, call.of.id, call.time, call.tools[0], call.summary, call.outcome, effectsOf(call));
      writeMeta(machine.store, "event_seq", lastSeq);
    },
    change(seq, changes) {
      const call = Object.assign(calls.get(seq), changes);
      const values = [call.summary, call.outcome, effectsOf(call), seq];
      sqlite.run("UPDATE events SET summary = ?, outcome = ?, effects = ? WHERE seq = ?", values);
    },
    remove(seq) {
      calls.delete(seq);
      sqlite.run("DELETE FROM events WHERE seq = ?", [seq]);
    },
  };
}

function randomCall({ below, pick, some }) {
  return {
    of: pick(SESSIONS),
    time: START + below(200) * 1000,
    tools: [pick(["Bash", "Read", "mcp__x__y"])],
    summary: some(PIECES, 12).join(""),
    outcome: pick(OUTCOMES),
    hosts: [...new Set(some(HOSTS, 2))],
    files: [...new Set(some(FILES, 2))],
    packages: some(["left-pad", "@scope/pad"], 1),
  };
}

function randomFilter({ below, pick, some, maybe }) {
  return {
    text: below(2) ? some(PIECES, 3).join("") : undefined,
    host: maybe(() => pick(HOSTS)),
    path: maybe(() => pick(FILES)),
    tool: maybe(() => pick(["bash", "READ", "none"])),
    runtime: maybe(() => pick(["codex", "pi"])),
    project: maybe(() => pick(["app", "api"])),
    session: below(8) ? undefined : pick(SESSIONS).session,
    outcomes: maybe(() => [pick(OUTCOMES), pick(OUTCOMES)]),
    since: maybe(() => START + below(100) * 1000),
    until: maybe(() => START + (100 + below(100)) * 1000),
  };
}

const fold = (text) => text.toUpperCase().replace(/\s+/g, " ");
const hasHost = ({ host }, name) => !host || name === host || name.endsWith(`.${host}`);
const hasPath = ({ path }, name) => !path || name === path || name.startsWith(`${path}/`);

function passes(call, filter) {
  const { text, host, path, tool, runtime, project, session, outcomes, since = 0, until = Infinity } = filter;
  const texts = [call.summary, ...call.tools, ...call.hosts, ...call.files, ...call.packages];
  return (
    (!text?.trim() || texts.some((each) => fold(each).includes(fold(text)))) &&
    (!host || call.hosts.some((name) => hasHost(filter, name))) &&
    (!path || call.files.some((name) => hasPath(filter, name))) &&
    (!tool || fold(tool) === fold(call.tools[0])) &&
    (!runtime || runtime === call.of.runtime) &&
    (!project || call.of.project.endsWith(project)) &&
    (!session || session === call.of.session) &&
    (!outcomes || outcomes.includes(call.outcome)) &&
    call.time >= since &&
    call.time < until
  );
}

function totalsOf(all, rollup, filter) {
  const isNamed = { hosts: hasHost, files: hasPath }[rollup] ?? (() => true);
  const uses = all
    .filter((call) => passes(call, filter))
    .flatMap((call) => call[rollup].map((name) => ({ name, call })));
  return [...Map.groupBy(uses, ({ name }) => name)]
    .filter(([name]) => isNamed(filter, name))
    .map(([name, own]) => ({
      name,
      ...(rollup === "packages" && { ecosystem: "npm" }),
      calls: own.length,
      sessions: new Set(own.map(({ call }) => call.of)).size,
      first_seen: new Date(Math.min(...own.map(({ call }) => call.time))).toISOString(),
      last_seen: new Date(Math.max(...own.map(({ call }) => call.time))).toISOString(),
      new: !all.some((call) => call.time < filter.since && call[rollup].includes(name)),
    }));
}

function allPages(read, cursor = undefined) {
  const { items, next_cursor } = read(cursor);
  return next_cursor === null ? items : [...items, ...allPages(read, next_cursor)];
}

function expectPlainAnswers(machine, all, filter, rollup) {
  const expected = all.filter((call) => passes(call, filter)).sort((a, b) => b.time - a.time || b.seq - a.seq);
  const found = allPages((cursor) => searchActivity(machine, filter, { limit: 60, cursor }));
  expect({ filter, ids: found.map((call) => call.event_id) }).toEqual({
    filter,
    ids: expected.map(({ seq }) => `id-${seq}`),
  });

  const period = { ...filter, since: filter.since ?? START + 3000 };
  const items = allPages((cursor) => rollUpActivity(machine, rollup, { ...period, limit: 3, cursor }));
  const byName = (list) => list.toSorted((a, b) => (a.name < b.name ? -1 : 1));
  expect({ filter, items: byName(items) }).toEqual({ filter, items: byName(totalsOf(all, rollup, period)) });
  expect(items.map(({ calls }) => calls)).toEqual(items.map(({ calls }) => calls).sort((a, b) => b - a));
  return expected.length;
}

test.each([1, 2, 3])(
  "answers equal a plain scan's while calls are added, changed and removed, with seed %d",
  async (seed) => {
    using machine = createDemoMachine();
    const [world, random] = [createWorld(machine), seeded(seed)];
    let answered = 0;
    for (let round = 0; round < 8; round++) {
      machine.store.write(() => {
        for (let n = 0; n < 30; n++) world.add(randomCall(random), 1 + random.below(SEGMENT_SEQS / 32));
        const { summary, outcome, hosts, files } = randomCall(random);
        for (const change of [{ summary }, { outcome }, { hosts, files }]) {
          world.change(random.pick([...world.calls.keys()]), change);
        }
        world.remove(random.pick([...world.calls.keys()]));
      });
      if (round % 2 === 0) await updateActivityIndex(machine.store);
      const all = [...world.calls.values()];
      expect(readReach(machine).calls).toBe(all.length);
      for (let n = 0; n < 25; n++) {
        if (expectPlainAnswers(machine, all, randomFilter(random), random.pick(ROLLUPS)) > 0) answered++;
      }
    }
    expect(answered).toBeGreaterThan(80);
    expect(machine.store.db.select().from(tables.activityColumns).all().length).toBeGreaterThan(0);
  },
);

const plainCall = { of: SESSIONS[0], tools: ["Bash"], outcome: "succeeded", hosts: [], files: [], packages: [] };

test("calls with more words and files than a block can number are split over several", async () => {
  using machine = createDemoMachine();
  const world = createWorld(machine);
  machine.store.write(() => {
    for (let n = 0; n < 300; n++) {
      const files = Array.from({ length: 250 }, (_, file) => `/d/${n}-${file}`);
      world.add({ ...plainCall, time: START + n, summary: `call ${n}`, files }, 4);
    }
  });
  await updateActivityIndex(machine.store);
  world.change(4 * 300, { summary: "changed" });
  expect(searchActivity(machine, { text: "/298-249" }).items).toMatchObject([{ summary: "call 298" }]);
  expect(searchActivity(machine, { path: "/d/299-0" }).items).toMatchObject([{ summary: "changed" }]);
  expect(rollUpActivity(machine, "files").total).toBe(75_000);
  expect(checkIndicators(machine, "/d").items).toMatchObject([{ calls: 300 }]);
});

test("a stream goes on past its first batch, also among calls of the same time", async () => {
  using machine = createDemoMachine();
  const world = createWorld(machine);
  machine.store.write(() => {
    for (let n = 0; n < 20_050; n++) world.add({ ...plainCall, time: START + (n % 3), summary: "pwd" }, 2);
  });
  await updateActivityIndex(machine.store);
  const { items, truncated } = streamActivity(machine, {}, 20_049);
  expect([new Set([...items].map((call) => call.event_id)).size, truncated]).toEqual([20_049, true]);
  expect(streamActivity(machine, {}, 20_050).truncated).toBeUndefined();
  expect([...streamActivity(machine, {}, 0).items]).toEqual([]);
});

test("text that is masked or pruned leaves the index in the same transaction", async () => {
  using machine = createDemoMachine();
  const world = createWorld(machine);
  for (const summary of ["echo first-secret", "echo second-secret"]) {
    world.add({ ...plainCall, time: START, summary }, SEGMENT_SEQS + 2000);
  }
  await updateActivityIndex(machine.store);
  const holders = machine.store.sqlite.query(
    "SELECT 1 FROM activity_columns WHERE instr(data, CAST('-secret' AS BLOB))",
  );
  expect(holders.all()).toHaveLength(2);
  const [first, second] = world.calls.keys();
  world.change(first, { summary: "echo [REDACTED]" });
  world.remove(second);
  expect(holders.all()).toEqual([]);
});

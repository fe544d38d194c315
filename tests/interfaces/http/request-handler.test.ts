/** The app in this process, where its clock can be moved and its store made to fail. */
import { expect, test } from "bun:test";
import { join } from "node:path";
import { Type } from "@sinclair/typebox";
import { openStore, sqliteDriver } from "../../../db/mod.ts";
import { createAccessLog, readLatestAccess } from "../../../src/audit/access-log/mod.ts";
import { parseTokens } from "../../../src/base/http/mod.ts";
import { type Sql, UnavailableError } from "../../../src/base/mod.ts";
import { createHttpApp, defineRoute } from "../../../src/interfaces/http/mod.ts";
import { useMachines } from "../../e2e/harness.ts";
import { expectProblem } from "./conformance/target.ts";

const [ALICE, UNLABELLED] = ["example-alice-000000000000000", "example-unlabelled-0000000000"];
const newMachine = useMachines();

function setUp({ rateLimit = 0, keptRows = 1000, bufferRows = 1000 } = {}) {
  const store = openStore(join(newMachine().root, "secops.db"));
  const driver = sqliteDriver(store);
  const state = { time: 1_000_000, busy: false, errors: [] as unknown[] };
  const sql: Sql = {
    ...driver,
    batch: (statements) => (state.busy ? Promise.reject(new UnavailableError("Busy")) : driver.batch(statements)),
  };
  const now = (): number => state.time;
  const accessLog = createAccessLog({ sql, workspace: "default", now }, { keptRows, bufferRows });
  const route = defineRoute({
    ...({ method: "GET", role: "read", name: "thing", summary: "A thing", path: "/things/{id}" } as const),
    response: Type.Object({}),
    handle({ id }) {
      if (id === "broken") throw new Error("SELECT secret FROM somewhere");
      return {};
    },
  });
  const tokens = parseTokens((name) => (name === "SECOPS_READ_TOKEN" ? `alice:${ALICE}, ${UNLABELLED}` : undefined));
  const onError = (error: unknown): number => state.errors.push(error);
  const app = createHttpApp({ routes: [route], tokens, accessLog, rateLimit, now, onError });
  return {
    world: state,
    accessLog,
    get: async (path: string, token = ALICE, method = "GET") =>
      app.fetch(new Request(`http://localhost${path}`, { method, headers: { authorization: `Bearer ${token}` } })),
    async logged(options?: { all: boolean }) {
      await accessLog.flush(options);
      return readLatestAccess(sql, { limit: 10_000 }).then(({ entries }) => entries);
    },
    [Symbol.dispose]: store[Symbol.dispose],
  };
}

test("each token has its own rate, and is told how long to wait", async () => {
  using api = setUp({ rateLimit: 2 });
  await api.get("/things/a");
  api.world.time += 20_000;
  expect((await api.get("/things/a")).status).toBe(200);
  const refused = await api.get("/things/a");
  expect(refused.headers.get("retry-after")).toBe("40");
  await expectProblem(refused, "rate_limited");
  expect((await api.get("/things/a", UNLABELLED)).status).toBe(200);
  api.world.time += 40_000;
  expect((await api.get("/things/a")).status).toBe(200);
});

test("an internal error is logged, and its details are not sent to the caller", async () => {
  using api = setUp();
  await expectProblem(api.get("/things/broken"), "internal_error");
  expect(api.world.errors).toMatchObject([{ message: "SELECT secret FROM somewhere" }]);
});

test("the log names who read what, and holds no token or secret", async () => {
  using api = setUp();
  const secret = `ghp_${"Ab3dE6gH9".repeat(4)}`;
  await api.get("/things/a%2Fb");
  for (const subject of [ALICE, secret, "x".repeat(600), "x".repeat(5000)])
    await api.get(`/things/${subject}`, UNLABELLED);
  const [first, ...others] = await api.logged();
  expect(first).toMatchObject({ actor: "alice", role: "read", route: "/things/{id}", subject: "a/b", status: 200 });
  expect(others).toHaveLength(4);
  for (const { actor, subject } of others) {
    expect(actor).toMatch(/^read#[0-9a-f]{8}$/);
    expect(subject?.length).toBeLessThanOrEqual(256);
  }
  for (const hidden of [ALICE, UNLABELLED, secret]) expect(JSON.stringify(others)).not.toContain(hidden);
});

test("whatever an unauthenticated caller varies, a minute adds two rows for each kind of rejection", async () => {
  using api = setUp();
  for (let index = 0; index < 200; index++) {
    await api.get(`/things/${index}?q=${index}`, `guess-${index}`);
    await api.get(`/nowhere/${index}`, `guess-${index}`, index % 2 ? "PUT" : "DELETE");
    await api.accessLog.flush();
  }
  api.world.time += 60_000;
  const rows = (await api.logged()).map(({ actor, route, subject, status, count }) => [
    actor,
    route,
    subject,
    status,
    count,
  ]);
  expect(rows).toEqual([
    [null, "/things/{id}", null, 401, 1],
    [null, "*", null, 404, 1],
    [null, "/things/{id}", null, 401, 199],
    [null, "*", null, 404, 199],
  ]);
});

test("while the store is busy reads go on, the buffer is bounded, and no request goes uncounted", async () => {
  using api = setUp({ bufferRows: 5 });
  api.world.busy = true;
  for (let index = 0; index < 50; index++) {
    expect((await api.get(`/things/${index}`)).status).toBe(200);
    await expect(api.accessLog.flush()).rejects.toBeInstanceOf(UnavailableError);
    api.world.time += 60_000;
  }
  api.world.busy = false;
  expect((await api.logged({ all: true })).map(({ count }) => count)).toEqual([1, 1, 1, 1, 1, 45]);
});

test("the table keeps the latest rows, and flushes that overlap write each once", async () => {
  using api = setUp({ keptRows: 3 });
  for (const subject of "abcde") await api.get(`/things/${subject}`);
  await Promise.all([api.accessLog.flush(), api.accessLog.flush()]);
  await api.get("/things/f");
  expect((await api.logged()).map(({ subject }) => subject)).toEqual(["d", "e", "f"]);
});

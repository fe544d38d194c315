import { expect, test } from "bun:test";
import { join } from "node:path";
import { startEdge } from "../../../scripts/edge/launcher.ts";
import { readLatestAccess } from "../../../src/audit/access-log/mod.ts";
import { DuplicateKeyError } from "../../../src/base/mod.ts";
import { RETENTION } from "../../../src/interfaces/edge/mod.ts";
import { batch, clientFor, expectProblem, get, ONTOLOGY, post } from "../http/conformance/target.ts";
import { TOKENS } from "../http/local/serving.ts";
import { runSql, SETTINGS, toDeployment, useEdges } from "./edges.ts";

const DAY_MS = 86_400_000;
const ROOT = join(import.meta.dir, "../../..");

const { root, launch } = useEdges();

async function until(holds: () => Promise<boolean>): Promise<void> {
  while (!(await holds())) await Bun.sleep(25);
}

test("a setting that cannot be used stops the start, and is named", async () => {
  const start = (settings: Record<string, string>): Promise<unknown> =>
    startEdge({ folder: join(root, "no"), settings });
  await expect(start({ SECOPS_READ_TOKEN: "short" })).rejects.toThrow("entry 1 of SECOPS_READ_TOKEN");
  await expect(start({ SECOPS_READ_TOKEN: TOKENS.read, SECOPS_BRIDGE_TOKEN: TOKENS.read })).rejects.toThrow(
    "same token",
  );
  await expect(start({ SECOPS_LEASE_SECONDS: "soon" })).rejects.toThrow("SECOPS_LEASE_SECONDS");
});

test("an unset role refuses everyone, and requests at once each reach the access log", async () => {
  const edge = await launch({ settings: { SECOPS_READ_TOKEN: `viewer:${TOKENS.read}` } });
  const target = toDeployment(edge);
  for (const bridge of [TOKENS.bridge, "", "undefined"]) {
    await expectProblem(post({ ...target, tokens: { ...TOKENS, bridge } }, "{}"), "unauthenticated");
  }
  await Promise.all(Array.from({ length: 30 }, (_, n) => get(target, `${ONTOLOGY}/search?q=${n}`)));
  const logged = (): Promise<unknown[]> =>
    readLatestAccess(edge.sql, { actor: "viewer", limit: 100 }).then(({ entries }) => entries);
  await until(async () => (await logged()).length >= 30);
  await edge.scheduled();
  expect(await logged()).toHaveLength(30);
  const rejected = await readLatestAccess(edge.sql, { refused: true, limit: 100 }).then(({ entries }) => entries);
  expect(rejected.map(({ count }) => count)).toEqual([1, 2]);
});

test("the scheduled handler prunes what is past its bound, so much in a run, and nothing younger", async () => {
  const edge = await launch();
  const ago = (days: number): number => Math.round(Date.now() - days * DAY_MS);
  const fill = (table: string, values: (time: string) => string, days: number, old = 3): string =>
    `WITH RECURSIVE k (i) AS (SELECT 0 UNION ALL SELECT i + 1 FROM k WHERE i < ${old})
     INSERT INTO ${table} SELECT ${values(`iif(i < ${old}, ${ago(days + 0.1)}, ${ago(days - 0.1)})`)} FROM k`;
  const { receiptDays, eventDays, changeDays, accessLogDays, rowsPerRun } = RETENTION;
  const commands =
    "control_commands (workspace, id, kind, state, payload, queued_by, queued_at, updated_at, request_hash)";
  await runSql(
    edge.sql,
    fill("receipts", (time) => `'w', i, ${time}, '{}'`, receiptDays),
    fill("entity_events", (time) => `1, ${time}, i, 'event', 's', '', NULL`, eventDays, rowsPerRun + 2),
    fill("changes", (time) => `NULL, 1, ${time}, 'created', 's', 'a', NULL, NULL`, changeDays, rowsPerRun + 2),
    fill("access_log", (time) => `NULL, ${time}, 'w', NULL, NULL, 'GET', '*', NULL, 404, NULL, 1`, accessLogDays),
    fill("control_runners (workspace, name, heard_at)", (time) => `'w', i, ${time}`, 90),
    fill(commands, (time) => `'w', i, 'backfill', 'succeeded', '{}', 'a', 0, ${time}, ''`, 30),
  );
  const tables = ["receipts", "entity_events", "changes", "access_log", "control_runners", "control_commands"];
  const left = async (): Promise<unknown[]> => {
    await edge.scheduled();
    const [row = {}] = await edge.sql.query<object>(`SELECT ${tables.map((name) => `(SELECT count(*) FROM ${name})`)}`);
    return Object.values(row);
  };
  expect(await left()).toEqual([1, 3, 3, 1, 1, 1]);
  expect(await left()).toEqual([1, 1, 1, 1, 1, 1]);

  const receipt = "INSERT INTO receipts VALUES ('w', 'twice', 0, '{}')";
  await expect(runSql(edge.sql, receipt, receipt)).rejects.toBeInstanceOf(DuplicateKeyError);
  const oversized = runSql(edge.sql, "UPDATE control_runners SET snapshot = hex(zeroblob(8193))");
  await expect(oversized).rejects.toThrow("past its bound");
});

test("bun run edge keeps its data through kill -9, leaves no workerd, and stops cleanly", async () => {
  // A Miniflare that is killed leaves its temporary folder.
  const env = {
    ...process.env,
    ...SETTINGS,
    TMPDIR: root,
    SECOPS_DATA_DIR: join(root, "data"),
    SECOPS_WORKSPACE: "default",
  };
  async function start(port: string): Promise<Bun.Subprocess & { url: string }> {
    const child = Bun.spawn([process.execPath, "run", "--silent", "edge", "--port", port], { cwd: ROOT, env });
    const { value } = await child.stdout.getReader().read();
    return Object.assign(child, { url: new TextDecoder().decode(value).replace("Listening on ", "").trim() });
  }
  await using first = await start("0");
  const target = { url: first.url, workspace: "default", tokens: TOKENS };
  const isDown = (): Promise<boolean> =>
    fetch(`${first.url}/healthz`).then(
      () => false,
      () => true,
    );
  await clientFor(target).sync(batch(target, { entities: [{ id: "asset:edge:kept", type: "asset" }] }));
  await expect(startEdge({ folder: join(root, "data/edge"), settings: {} })).rejects.toThrow("another one is running");
  first.kill("SIGKILL");
  await until(isDown);

  await using second = await start(new URL(first.url).port);
  expect((await clientFor(target).entity("asset:edge:kept")).entity.name).toBe("kept");
  second.kill("SIGTERM");
  expect(await second.exited).toBe(0);
  expect(await isDown()).toBe(true);
});

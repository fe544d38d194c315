import { expect, test } from "bun:test";
import { join } from "node:path";
import { runLive } from "../../src/app/scan.ts";
import type { Environment } from "../../src/base/settings/mod.ts";
import type { Finding } from "../../src/contracts/mod.ts";
import { deliverAll, deliverToChannel, openSiemChannel, type SiemChannel } from "../../src/delivery/mod.ts";
import { bumpRevision } from "../../src/findings/history.ts";
import { addNote, setStatus } from "../../src/findings/mod.ts";
import { exitOf } from "../e2e/harness.ts";
import { DeliveryFixture } from "./fixture.ts";
import { hec, Receiver } from "./receiver.ts";

const TOKEN = "collector-token-for-tests";

function siemEnv({ origin }: Receiver): Environment {
  return { SECOPS_SIEM_URL: `${origin}/services/collector/event`, SECOPS_SIEM_TOKEN: TOKEN };
}

function openChannel(
  fixture: DeliveryFixture,
  options?: Parameters<typeof openSiemChannel>[2],
  to: Receiver = fixture,
): SiemChannel {
  return openSiemChannel(fixture.store, fixture.config(siemEnv(to)), options) as SiemChannel;
}

function push(...args: Parameters<typeof openChannel>): ReturnType<typeof deliverToChannel> {
  return deliverToChannel(args[0].store, openChannel(...args), { force: true });
}

function spawn(fixture: DeliveryFixture, ...args: string[]): Bun.Subprocess<"ignore", "pipe", "pipe"> {
  const env = { ...siemEnv(fixture), HOME: fixture.folder, SECOPS_DATA_DIR: fixture.folder };
  return Bun.spawn([process.execPath, join(import.meta.dir, "../../cmd/secops.ts"), ...args], { env, stderr: "pipe" });
}

function sentIds(fixture: DeliveryFixture): string[] {
  return fixture.bodies<{ event: Finding }>().map(({ event }) => event.id);
}

test("a finding goes once to each collector, and again only when its content changes", async () => {
  using fixture = new DeliveryFixture();
  const id = fixture.addFindings(2);
  expect(await push(fixture)).toMatchObject({ sent: 2, pending: 0, problem: null });
  const finding = fixture.book.findings()[1] as Finding;
  expect(fixture.bodies()[1]).toEqual({
    time: Date.parse(finding.last_seen) / 1000,
    host: expect.any(String),
    source: "secops",
    sourcetype: "secops:finding",
    event: finding,
  });
  expect(fixture.requests[0]?.path).toBe("/services/collector/event");
  expect(fixture.requests[0]?.headers.get("authorization")).toBe(`Splunk ${TOKEN}`);

  fixture.store.write(() => bumpRevision(fixture.store, id));
  expect(openChannel(fixture).countPending(0)).toBe(0);
  expect((await push(fixture)).sent).toBe(0);
  addNote(fixture.store, [id], { author: "analyst", text: `It printed ${TOKEN}` });
  expect((await push(fixture)).sent).toBe(1);
  expect(fixture.requests[2]?.body).toContain("It printed");
  expect(fixture.requests[2]?.body).not.toContain(TOKEN);
  using other = new Receiver();
  expect((await push(fixture, {}, other)).sent).toBe(2);
});

test("as OCSF a finding is created, updated and closed", async () => {
  using fixture = new DeliveryFixture();
  const id = fixture.addFindings(1, "Key sent", "CRITICAL");
  for (const to of ["open", "in_progress", "closed"] as const) {
    setStatus(fixture.store, [id], { to, actor: "analyst" });
    await push(fixture, { format: "ocsf" });
  }
  const events = fixture.bodies<{ event: object }>().map(({ event }) => event);
  expect(events).toMatchObject([
    { activity_id: 1, type_uid: 200401, status_id: 1, time: Date.UTC(2026, 2, 1, 9), severity_id: 5, is_alert: true },
    { activity_id: 2, type_uid: 200402, status_id: 2, metadata: { version: "1.8.0", product: { name: "secops" } } },
    { activity_id: 3, type_uid: 200403, status_id: 4, category_uid: 2, class_uid: 2004, finding_info: { uid: id } },
  ]);
  const { stdout } = await exitOf(spawn(fixture, "findings", "list", "--format", "ocsf"));
  expect(JSON.parse(stdout)).toEqual(events[2]);
});

test.each([0, 24, 25])("code %d is a success", async (code) => {
  using fixture = new DeliveryFixture();
  fixture.addFindings();
  fixture.defaultResponder = hec(200, code);
  expect(await push(fixture)).toMatchObject({ sent: 1, pending: 0 });
});

test.each([5, 6, 12, 13, 15])("code %d sets the event aside, until it changes or is retried", async (code) => {
  using fixture = new DeliveryFixture();
  fixture.addFindings(3);
  fixture.queuedResponders.push(hec(400, code), hec(400, code));
  expect(await push(fixture)).toMatchObject({ sent: 1, refused: 2, pending: 0 });
  expect(openChannel(fixture).readTotals().refusals[0]?.reason).toBe(`HTTP 400 (code ${code}: Words)`);
  expect((await push(fixture)).sent).toBe(0);
  const [first = "", second = ""] = sentIds(fixture);
  setStatus(fixture.store, [second], { to: "triaged", actor: "analyst" });
  await push(fixture);
  await push(fixture, { retry: true });
  expect(sentIds(fixture).slice(3)).toEqual([second, first]);
  expect(openChannel(fixture).readTotals()).toEqual({ delivered: 3, set_aside: 0, refusals: [] });
});

test("siem status lists the first 100 refusals, and says that there are more", async () => {
  using fixture = new DeliveryFixture();
  fixture.defaultResponder = hec(400, 6);
  fixture.addFindings(100);
  await push(fixture);
  expect(openChannel(fixture).readTotals()).not.toHaveProperty("truncated");
  fixture.addFindings(2);
  await push(fixture);
  const { siem } = JSON.parse((await exitOf(spawn(fixture, "siem", "status", "--json"))).stdout);
  expect([siem.set_aside, siem.refusals.length, siem.truncated]).toEqual([102, 100, true]);
  expect((await exitOf(spawn(fixture, "siem", "status"))).stdout).toContain("\n    and 2 more\n");
});

test("a reply about the token or the address, or one that is not understood, stops and keeps the queue", async () => {
  using fixture = new DeliveryFixture();
  fixture.addFindings(2);
  const responders = [
    ...[7, 10, 11, 14, 16, 21, 22, 99].map((code) => hec(400, code)),
    ...[hec(401, 2), hec(401, 3), hec(403, 1), hec(403, 4), hec(404, 404), hec(200, 17)],
    () => new Response("<h1>Sign in</h1>"),
    () => new Response("x".repeat(100_000)),
    () => Response.redirect(`${fixture.origin}/elsewhere`, 307),
    () => Response.json({ code: 4, text: `Bad ${TOKEN}\x1b[2J` }, { status: 403 }),
  ];
  for (const [index, responder] of responders.entries()) {
    fixture.queuedResponders.push(responder);
    const result = await push(fixture);
    expect(result).toMatchObject({
      sent: 0,
      refused: 0,
      pending: 2,
      problem: expect.stringMatching(/^HTTP [ -~…]+$/),
    });
    expect(result.problem).not.toContain(TOKEN);
    expect(fixture.requests).toHaveLength(index + 1);
  }
  expect(await push(fixture)).toMatchObject({ sent: 2, problem: null, retry_at: null });
});

test("a busy collector is left alone for as long as it asks, except by a push", async () => {
  using fixture = new DeliveryFixture();
  fixture.addFindings();
  const busy = [[429, 26], [429, 27], [500, 8], ...[9, 18, 19, 20, 23].map((code) => [503, code])];
  for (const [status = 0, code = 0] of busy) {
    fixture.queuedResponders.push(hec(status, code, { "retry-after": "1800" }));
    const { pending, retry_at } = await push(fixture);
    expect([pending, Date.parse(retry_at ?? "") > Date.now() + 1_700_000]).toEqual([1, true]);
  }
  const warnings: string[] = [];
  await deliverAll(fixture.store, fixture.config(siemEnv(fixture)), { warn: (message) => warnings.push(message) });
  expect(warnings).toEqual(["Cannot deliver findings to the SIEM (1 waiting): HTTP 503 (code 23: Words)"]);
  expect(fixture.requests).toHaveLength(busy.length);
  fixture.queuedResponders.push(hec(503, 9));
  expect(await push(fixture)).toMatchObject({ sent: 1, pending: 0 });
});

test("after a 413 the event is sent without its evidence, and is set aside only if that fails too", async () => {
  using fixture = new DeliveryFixture();
  fixture.addFindings(2);
  const tooLarge = (): Response => new Response("", { status: 413 });
  fixture.queuedResponders.push(tooLarge, tooLarge, tooLarge);
  expect(await push(fixture)).toMatchObject({ sent: 1, refused: 1 });
  expect(fixture.bodies<{ event: Finding }>().map(({ event }) => event.evidence.length)).toEqual([1, 0, 1, 0]);
});

test("a hung or stopped collector loses nothing, and a run keeps to its time limit", async () => {
  using fixture = new DeliveryFixture();
  fixture.addFindings(3);
  fixture.defaultResponder = () => new Promise(() => {});
  const hung = await deliverToChannel(fixture.store, openChannel(fixture), { timeoutMs: 50 });
  expect(hung).toMatchObject({ pending: 3, problem: expect.stringContaining("no answer") });

  fixture.defaultResponder = () => Bun.sleep(150).then(hec(200, 0));
  const slow = await deliverToChannel(fixture.store, openChannel(fixture), { force: true, budgetMs: 100 });
  expect([slow.sent + slow.pending, slow.pending >= 2]).toEqual([3, true]);

  const stopped = new Receiver();
  stopped[Symbol.dispose]();
  expect(await push(fixture, {}, stopped)).toMatchObject({
    pending: 3,
    problem: expect.stringContaining("connection"),
  });
});

test("after a kill only the request under way repeats, and two pushes at once do not double", async () => {
  using fixture = new DeliveryFixture();
  fixture.addFindings(6);
  const child = spawn(fixture, "siem", "push");
  fixture.queuedResponders.push(hec(200, 0), async () => {
    child.kill("SIGKILL");
    await child.exited;
    return hec(200, 0)();
  });
  await child.exited;
  await Promise.all([push(fixture), push(fixture)]);
  const ids = fixture.book.findings().map(({ id }) => id);
  expect(sentIds(fixture)).toEqual([...ids.slice(0, 2), ...ids.slice(1)]);
});

test("the command fails while anything is undelivered, and a scan only warns", async () => {
  using fixture = new DeliveryFixture();
  fixture.addFindings();
  fixture.queuedResponders.push(hec(403, 4), hec(400, 6));
  const warnings: string[] = [];
  const observer = { warn: (message: string) => warnings.push(message) };
  await runLive(fixture.store, fixture.config(siemEnv(fixture)), { observer, notify: false });
  expect(fixture.requests).toEqual([]);
  await runLive(fixture.store, fixture.config(siemEnv(fixture)), { observer });
  expect(warnings).toEqual([expect.stringContaining("Check SECOPS_SIEM_TOKEN")]);

  const refused = await exitOf(spawn(fixture, "siem", "push", "--json"));
  expect([refused.code, JSON.parse(refused.stdout).set_aside]).toEqual([1, 1]);
  expect(await exitOf(spawn(fixture, "siem", "push", "--retry"))).toMatchObject({ code: 0, stderr: "" });
});

test("an event over the size limit is sent without its details", async () => {
  using fixture = new DeliveryFixture();
  const id = fixture.addFindings();
  for (let n = 0; n < 10; n++) addNote(fixture.store, [id], { author: "analyst", text: "語".repeat(10_000) });
  expect((await push(fixture)).sent).toBe(1);
  expect(fixture.bodies()).toMatchObject([{ event: { id, notes: [], evidence_total: 1 } }]);
});

test("a runner's cycle delivers, and its dry run does not", async () => {
  using fixture = new DeliveryFixture();
  const id = fixture.addFindings();
  expect((await exitOf(spawn(fixture, "runner", "--dry-run"))).code).toBe(0);
  expect(fixture.requests).toEqual([]);
  await exitOf(spawn(fixture, "runner", "--once"));
  expect(sentIds(fixture)).toEqual([id]);
});

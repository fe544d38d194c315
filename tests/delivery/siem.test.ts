import { expect, test } from "bun:test";
import { join } from "node:path";
import { runLive } from "../../src/app/scan.ts";
import type { Environment } from "../../src/base/settings/mod.ts";
import type { Finding } from "../../src/contracts/mod.ts";
import { deliverAll, drain, type SiemChannel, siemChannel } from "../../src/delivery/mod.ts";
import { revise } from "../../src/findings/history.ts";
import { addNote, setStatus } from "../../src/findings/mod.ts";
import { exitOf } from "../e2e/harness.ts";
import { hec, Receiver, Scene } from "./siem-scene.ts";

const TOKEN = "collector-token-for-tests";

function envOf({ origin }: Receiver): Environment {
  return { SECOPS_SIEM_URL: `${origin}/services/collector/event`, SECOPS_SIEM_TOKEN: TOKEN };
}

function channelOf(scene: Scene, options?: Parameters<typeof siemChannel>[2], to: Receiver = scene): SiemChannel {
  return siemChannel(scene.store, scene.config(envOf(to)), options) as SiemChannel;
}

function push(...args: Parameters<typeof channelOf>): ReturnType<typeof drain> {
  return drain(args[0].store, channelOf(...args), { force: true });
}

function spawn(scene: Scene, ...args: string[]): Bun.Subprocess<"ignore", "pipe", "pipe"> {
  const env = { ...envOf(scene), HOME: scene.folder, SECOPS_DATA_DIR: scene.folder };
  return Bun.spawn([process.execPath, join(import.meta.dir, "../../cmd/secops.ts"), ...args], { env, stderr: "pipe" });
}

function sentIds(scene: Scene): string[] {
  return scene.bodies<{ event: Finding }>().map(({ event }) => event.id);
}

test("a finding goes once to each collector, and again only when its content changes", async () => {
  using scene = new Scene();
  const id = scene.open(2);
  expect(await push(scene)).toMatchObject({ sent: 2, pending: 0, problem: null });
  const finding = scene.book.findings()[1] as Finding;
  expect(scene.bodies()[1]).toEqual({
    time: Date.parse(finding.last_seen) / 1000,
    host: expect.any(String),
    source: "secops",
    sourcetype: "secops:finding",
    event: finding,
  });
  expect(scene.requests[0]?.path).toBe("/services/collector/event");
  expect(scene.requests[0]?.headers.get("authorization")).toBe(`Splunk ${TOKEN}`);

  scene.store.write(() => revise(scene.store, id));
  expect(channelOf(scene).countPending(0)).toBe(0);
  expect((await push(scene)).sent).toBe(0);
  addNote(scene.store, [id], { author: "analyst", text: `It printed ${TOKEN}` });
  expect((await push(scene)).sent).toBe(1);
  expect(scene.requests[2]?.body).toContain("It printed");
  expect(scene.requests[2]?.body).not.toContain(TOKEN);
  using other = new Receiver();
  expect((await push(scene, {}, other)).sent).toBe(2);
});

test("as OCSF a finding is created, updated and closed", async () => {
  using scene = new Scene();
  const id = scene.open(1, "Key sent", "CRITICAL");
  for (const to of ["open", "in_progress", "closed"] as const) {
    setStatus(scene.store, [id], { to, actor: "analyst" });
    await push(scene, { format: "ocsf" });
  }
  const events = scene.bodies<{ event: object }>().map(({ event }) => event);
  expect(events).toMatchObject([
    { activity_id: 1, type_uid: 200401, status_id: 1, time: Date.UTC(2026, 2, 1, 9), severity_id: 5, is_alert: true },
    { activity_id: 2, type_uid: 200402, status_id: 2, metadata: { version: "1.8.0", product: { name: "secops" } } },
    { activity_id: 3, type_uid: 200403, status_id: 4, category_uid: 2, class_uid: 2004, finding_info: { uid: id } },
  ]);
  const { stdout } = await exitOf(spawn(scene, "findings", "list", "--format", "ocsf"));
  expect(JSON.parse(stdout)).toEqual(events[2]);
});

test.each([0, 24, 25])("code %d is a success", async (code) => {
  using scene = new Scene();
  scene.open();
  scene.usual = hec(200, code);
  expect(await push(scene)).toMatchObject({ sent: 1, pending: 0 });
});

test.each([5, 6, 12, 13, 15])("code %d sets the event aside, until it changes or is asked for", async (code) => {
  using scene = new Scene();
  scene.open(3);
  scene.script.push(hec(400, code), hec(400, code));
  expect(await push(scene)).toMatchObject({ sent: 1, refused: 2, pending: 0 });
  expect(channelOf(scene).tally().refusals[0]?.reason).toBe(`HTTP 400 (code ${code}: Words)`);
  expect((await push(scene)).sent).toBe(0);
  const [first = "", second = ""] = sentIds(scene);
  setStatus(scene.store, [second], { to: "triaged", actor: "analyst" });
  await push(scene);
  await push(scene, { retry: true });
  expect(sentIds(scene).slice(3)).toEqual([second, first]);
  expect(channelOf(scene).tally()).toEqual({ delivered: 3, set_aside: 0, refusals: [] });
});

test("a reply about the token or the address, or one that is not understood, stops and keeps the queue", async () => {
  using scene = new Scene();
  scene.open(2);
  const answers = [
    ...[7, 10, 11, 14, 16, 21, 22, 99].map((code) => hec(400, code)),
    ...[hec(401, 2), hec(401, 3), hec(403, 1), hec(403, 4), hec(404, 404), hec(200, 17)],
    () => new Response("<h1>Sign in</h1>"),
    () => new Response("x".repeat(100_000)),
    () => Response.redirect(`${scene.origin}/elsewhere`, 307),
    () => Response.json({ code: 4, text: `Bad ${TOKEN}\x1b[2J` }, { status: 403 }),
  ];
  for (const [index, answer] of answers.entries()) {
    scene.script.push(answer);
    const drained = await push(scene);
    expect(drained).toMatchObject({
      sent: 0,
      refused: 0,
      pending: 2,
      problem: expect.stringMatching(/^HTTP [ -~…]+$/),
    });
    expect(drained.problem).not.toContain(TOKEN);
    expect(scene.requests).toHaveLength(index + 1);
  }
  expect(await push(scene)).toMatchObject({ sent: 2, problem: null, retry_at: null });
});

test("a busy collector is left alone for as long as it asks, except by a push", async () => {
  using scene = new Scene();
  scene.open();
  const busy = [[429, 26], [429, 27], [500, 8], ...[9, 18, 19, 20, 23].map((code) => [503, code])];
  for (const [status = 0, code = 0] of busy) {
    scene.script.push(hec(status, code, { "retry-after": "1800" }));
    const { pending, retry_at } = await push(scene);
    expect([pending, Date.parse(retry_at ?? "") > Date.now() + 1_700_000]).toEqual([1, true]);
  }
  const warnings: string[] = [];
  await deliverAll(scene.store, scene.config(envOf(scene)), { warn: (message) => warnings.push(message) });
  expect(warnings).toEqual(["Cannot deliver findings to the SIEM (1 waiting): HTTP 503 (code 23: Words)"]);
  expect(scene.requests).toHaveLength(busy.length);
  scene.script.push(hec(503, 9));
  expect(await push(scene)).toMatchObject({ sent: 1, pending: 0 });
});

test("413 brings the event without its evidence, and only then is it set aside", async () => {
  using scene = new Scene();
  scene.open(2);
  const tooLarge = (): Response => new Response("", { status: 413 });
  scene.script.push(tooLarge, tooLarge, tooLarge);
  expect(await push(scene)).toMatchObject({ sent: 1, refused: 1 });
  expect(scene.bodies<{ event: Finding }>().map(({ event }) => event.evidence.length)).toEqual([1, 0, 1, 0]);
});

test("a hung or stopped collector loses nothing, and a run keeps to its time", async () => {
  using scene = new Scene();
  scene.open(3);
  scene.usual = () => new Promise(() => {});
  const hung = await drain(scene.store, channelOf(scene), { timeoutMs: 50 });
  expect(hung).toMatchObject({ pending: 3, problem: expect.stringContaining("no answer") });

  scene.usual = () => Bun.sleep(150).then(hec(200, 0));
  const slow = await drain(scene.store, channelOf(scene), { force: true, budgetMs: 100 });
  expect([slow.sent + slow.pending, slow.pending >= 2]).toEqual([3, true]);

  const stopped = new Receiver();
  stopped[Symbol.dispose]();
  expect(await push(scene, {}, stopped)).toMatchObject({ pending: 3, problem: expect.stringContaining("connection") });
});

test("after a kill only the request under way repeats, and two pushes at once do not double", async () => {
  using scene = new Scene();
  scene.open(6);
  const child = spawn(scene, "siem", "push");
  scene.script.push(hec(200, 0), async () => {
    child.kill("SIGKILL");
    await child.exited;
    return hec(200, 0)();
  });
  await child.exited;
  await Promise.all([push(scene), push(scene)]);
  const ids = scene.book.findings().map(({ id }) => id);
  expect(sentIds(scene)).toEqual([...ids.slice(0, 2), ...ids.slice(1)]);
});

test("the command fails while anything is undelivered, and a scan only warns", async () => {
  using scene = new Scene();
  scene.open();
  scene.script.push(hec(403, 4), hec(400, 6));
  const warnings: string[] = [];
  const observer = { warn: (message: string) => warnings.push(message) };
  await runLive(scene.store, scene.config(envOf(scene)), { observer, notify: false });
  expect(scene.requests).toEqual([]);
  await runLive(scene.store, scene.config(envOf(scene)), { observer });
  expect(warnings).toEqual([expect.stringContaining("Check SECOPS_SIEM_TOKEN")]);

  const refused = await exitOf(spawn(scene, "siem", "push", "--json"));
  expect([refused.code, JSON.parse(refused.stdout).set_aside]).toEqual([1, 1]);
  expect(await exitOf(spawn(scene, "siem", "push", "--retry"))).toMatchObject({ code: 0, stderr: "" });
});

test("an event past the bound goes without its bulk", async () => {
  using scene = new Scene();
  const id = scene.open();
  for (let n = 0; n < 10; n++) addNote(scene.store, [id], { author: "analyst", text: "語".repeat(10_000) });
  expect((await push(scene)).sent).toBe(1);
  expect(scene.bodies()).toMatchObject([{ event: { id, notes: [], evidence_total: 1 } }]);
});

test("a runner's cycle delivers, and its dry run does not", async () => {
  using scene = new Scene();
  const id = scene.open();
  expect((await exitOf(spawn(scene, "runner", "--dry-run"))).code).toBe(0);
  expect(scene.requests).toEqual([]);
  await exitOf(spawn(scene, "runner", "--once"));
  expect(sentIds(scene)).toEqual([id]);
});

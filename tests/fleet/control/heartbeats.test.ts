import { expect, test } from "bun:test";
import { useCoordinators } from "./coordinators.ts";

const newCoordinator = useCoordinators();
const runner = "alpha";
const head = (sequence: number, digit = "a") => ({ sequence, hash: digit.repeat(64) });

test("a late heartbeat changes nothing, and a restored store is accepted at once and flagged", async () => {
  const control = newCoordinator();
  const shown = async () => (await control.status()).runners[0];
  const early = { runner, sequence: 9, audit_head: head(4), sent_at: control.advanceClock(1) };
  const later = { runner, sequence: 9, audit_head: head(5), sent_at: control.advanceClock(1) };
  await control.heartbeat(later);
  await control.heartbeat(early);
  expect(await shown()).toMatchObject({ audit_head: head(5), audit_alarm: null });

  const at = control.advanceClock(1);
  await control.heartbeat({ runner, sequence: 2, audit_head: head(3), sent_at: at });
  await control.heartbeat(later);
  await control.heartbeat({ runner, sequence: 3, sent_at: control.advanceClock(1) });
  const audit_alarm = { reason: "went_backwards", at, from: head(5), to: head(3) };
  expect(await shown()).toMatchObject({ sequence: 3, audit_head: head(3), audit_alarm });
  await control.heartbeat({ runner, sequence: 4, audit_head: head(3, "b") });
  expect((await shown())?.audit_alarm?.reason).toBe("changed");
});

test("without times, a lower sequence counts from a new store at once, and from the same after five minutes", async () => {
  const control = newCoordinator();
  const beat = async (sequence: number, key: string) =>
    (await control.heartbeat({ runner, sequence, asset: `asset:edge:${key}` })).current;
  expect([await beat(9, "old"), await beat(8, "old"), await beat(5, "new"), await beat(1, "new")]).toEqual([
    true,
    false,
    true,
    false,
  ]);
  control.advanceClock(300);
  expect(await beat(1, "new")).toBe(true);
});

test("snapshots keep their order however late, and a wrong clock locks nobody out", async () => {
  const control = newCoordinator();
  const send = async (sequence: number, finished_at: string) =>
    (await control.snapshot({ runner, sequence, state: "succeeded", finished_at })).current;
  const [first, second] = [control.advanceClock(1), control.advanceClock(1)];
  expect(await send(2, second)).toBe(true);
  const later = control.advanceClock(3600);
  expect([await send(1, first), await send(2, second)]).toEqual([false, true]);
  expect([await send(3, "2090-01-01T00:00:00Z"), await send(4, later)]).toEqual([true, true]);
  expect(await send(1, control.advanceClock(1))).toBe(true);
});

test("a secret in a name is rejected, and a count of secrets is accepted", async () => {
  const control = newCoordinator();
  const version = `ghp_${"aB3dE5fG7h".repeat(3)}J9kL1m`;
  await expect(control.heartbeat({ runner, version })).rejects.toMatchObject({ code: "invalid_request" });
  await expect(control.heartbeat({ runner, asset: "/home/dana" })).rejects.toMatchObject({
    errors: [{ path: "/asset" }],
  });
  const collectors = [{ name: "live", state: "succeeded", counts: { secret_tokens_redacted: 123_456_789 } }];
  const snapshot = { runner, sequence: 1, state: "succeeded", collectors };
  await control.snapshot({ ...snapshot, collectors: [{ ...collectors[0], message: "private" }] });
  expect<unknown>((await control.status()).runners[0]?.snapshot).toEqual(snapshot);
});

test("a runner is silent after three intervals, on every page, and is forgotten after 90 days", async () => {
  const control = newCoordinator();
  for (const [name, interval_seconds] of Object.entries({ a: 60, b: 600, c: undefined })) {
    await control.heartbeat({ runner: name, interval_seconds });
  }
  control.advanceClock(180);
  expect((await control.status()).silent).toEqual([]);
  control.advanceClock(721);
  const page = await control.status({ limit: 2 });
  expect(page).toMatchObject({ runners: [{ silent: true }, { silent: false }], silent: ["a", "c"], runner_count: 3 });
  expect(await control.status({ cursor: page.next_cursor ?? "" })).toMatchObject({
    runners: [{ runner: "c" }],
    next_cursor: null,
  });
  control.advanceClock(90 * 86_400);
  await control.heartbeat({ runner: "b" });
  await control.prune();
  expect(await control.status()).toMatchObject({ runner_count: 1, silent_count: 0 });
});

test("the status says when more runners are silent than it names", async () => {
  const control = newCoordinator();
  for (let n = 0; n < 1000; n++) await control.heartbeat({ runner: `m${n}` });
  control.advanceClock(901);
  await control.heartbeat({ runner: "last" });
  expect(await control.status({ limit: 1 })).not.toHaveProperty("silent_truncated");
  control.advanceClock(901);
  const { silent, silent_count, silent_truncated } = await control.status({ limit: 1 });
  expect([silent.length, silent_count, silent_truncated]).toEqual([1000, 1001, true]);
});

test("the status shows a runner's counts of exposed secrets, and keeps nothing else about them", async () => {
  const control = newCoordinator();
  const secrets = { open: 2, rotated: 1, ignored: 0 };
  const sent = { ...secrets, kinds: ["github-token"] };
  await control.heartbeat({ runner, sequence: 1, secrets: sent });
  expect((await control.status()).runners[0]?.secrets).toEqual(secrets);
});

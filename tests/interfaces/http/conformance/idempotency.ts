import { expect, test } from "bun:test";
import type { Receipt } from "../../../../src/contracts/mod.ts";
import { batch, clientFor, entityPath, expectProblem, get, post, type Target } from "./target.ts";

export function idempotencySuite(target: () => Target): void {
  const asset = (key: string): string =>
    JSON.stringify(batch(target(), { entities: [{ id: `asset:edge:${key}`, type: "asset" }] }));

  test("the same JSON value under the same key gives the first receipt", async () => {
    const first = await post(target(), asset("replayed"), "replayed");
    const reordered = Object.fromEntries(Object.entries(JSON.parse(asset("replayed"))).reverse());
    const again = await post(target(), JSON.stringify(reordered, null, 2), '"replayed"');
    expect([first, again].map(({ headers }) => headers.get("idempotent-replayed"))).toEqual([null, "true"]);
    const receipt = await first.json();
    expect(receipt).toMatchObject({ idempotency_key: "replayed", counts: { entities: 1 } });
    expect(await again.json()).toEqual(receipt);
  });

  test("a key refuses a different payload", async () => {
    await post(target(), asset("original"), "reused");
    await expectProblem(post(target(), asset("different"), "reused"), "idempotency_key_reused", "Idempotency-Key");
    await expectProblem(get(target(), entityPath("asset:edge:different")), "not_found");
  });

  test("a refused batch does not use up its key", async () => {
    await expectProblem(post(target(), asset(""), "second-try"), "invalid_id");
    expect((await post(target(), asset("mended"), "second-try")).status).toBe(200);
  });

  test.each([1, 2])("twenty syncs at once through %d servers give one write and one receipt", async (servers) => {
    const urls = [target().url, target().twinUrl];
    const key = `race-${servers}`;
    // An event without a time takes that of its receipt, so a second write would show as a second event.
    const body = JSON.stringify({ ...JSON.parse(asset(key)), events: [{ entity_id: `asset:edge:${key}`, type: key }] });
    const responses = await Promise.all(
      Array.from({ length: 20 }, (_, index) => post({ ...target(), url: urls[index % servers] ?? "" }, body, key)),
    );
    expect(responses.map(({ status }) => status)).toEqual(Array(20).fill(200));
    expect(responses.filter(({ headers }) => !headers.has("idempotent-replayed"))).toHaveLength(1);
    const receipts = await Promise.all(responses.map((response) => response.json() as Promise<Receipt>));
    expect(new Set(receipts.map(({ receipt_id }) => receipt_id)).size).toBe(1);
    const { items } = await clientFor(target()).timeline(`asset:edge:${key}`);
    expect(items.filter(({ type }) => type === key)).toHaveLength(1);
  });

  test("a busy store answers a write with 503 while reads go on, and takes it later", async () => {
    await post(target(), asset("readable"));
    {
      using _blocked = await target().blockWrites();
      const writing = post(target(), asset("patient"), "patient");
      expect((await get(target(), entityPath("asset:edge:readable"))).status).toBe(200);
      const refused = await writing;
      expect(Number(refused.headers.get("retry-after"))).toBeGreaterThan(0);
      await expectProblem(refused, "unavailable");
      await expectProblem(get(target(), entityPath("asset:edge:patient")), "not_found");
    }
    const retried = await post(target(), asset("patient"), "patient");
    expect([retried.status, retried.headers.get("idempotent-replayed")]).toEqual([200, null]);
  });
}

import { expect, test } from "bun:test";
import * as fc from "fast-check";
import { findUnpaired } from "../../../src/scan/guard-liveness/pairing.ts";

const item = (time: number, callId = 0, toolHash = "shell") => ({ time, callId, toolHash });
const byTime = (a, b) => a.time - b.time;

test("without IDs, the calls that are left over are those far from any entry", () => {
  const expected = [1000, 1200, 1400, 1600, 1800].map((time) => item(time));
  expect(findUnpaired({ expected, others: [] }, [item(1030), item(1630), item(1830)])).toEqual(expected.slice(1, 3));
});

test("the entries of a refused call, or of a hook that is registered twice, hide nothing", () => {
  const calls = { expected: [item(10, 1), item(30, 3)], others: [item(20, 2)] };
  expect(findUnpaired(calls, [item(11, 1), item(12, 1), item(21, 2)])).toEqual([item(30, 3)]);
});

test("if every call that ran was judged, none is left over, whatever the times and the other calls", () => {
  const call = fc.record({
    time: fc.nat(),
    judgedAt: fc.nat(),
    tool: fc.constantFrom("a", "b"),
    ran: fc.boolean(),
    reached: fc.boolean(),
  });
  const property = fc.property(fc.array(call), fc.boolean(), (calls, withIds) => {
    const all = calls.map((each, index) => ({ ...each, ...item(each.time, index + 1, each.tool) })).sort(byTime);
    const entries = all
      .filter(({ ran, reached }) => ran || reached)
      .map(({ judgedAt, callId, tool }) => item(judgedAt, withIds ? callId : 0, tool));
    const lists = { expected: all.filter(({ ran }) => ran), others: all.filter(({ ran }) => !ran) };
    expect(findUnpaired(lists, entries.sort(byTime))).toEqual([]);
  });
  fc.assert(property, { seed: 17 });
});

import { expect, test } from "bun:test";
import { SEVERITIES } from "../../../src/base/mod.ts";
import type { FindingSummary } from "../../../src/contracts/mod.ts";
import { DISPOSITIONS, STATUSES } from "../../../src/contracts/mod.ts";
import { useDom } from "./dom.ts";

const dom = useDom();
const { Queue } = await import("../../../src/interfaces/dashboard/page/findings/queue.tsx");
const { writes } = await import("../../../src/interfaces/dashboard/page/data/request.ts");
const terms = await import("../../../src/interfaces/dashboard/page/findings/terms.ts");

const NOW = new Date().toISOString();

function finding(id: string): FindingSummary {
  const lists = { attack_types: [], rules: ["a-rule"], mitre: [] };
  const place = { runtime: "codex", session: null, session_key: null, first_seen: NOW, last_seen: NOW };
  return {
    id,
    title: id,
    severity: "HIGH",
    status: "open",
    disposition: "unreviewed",
    evidence_total: 1,
    ...lists,
    ...place,
  };
}

function serve(ids: string[], last_scan: string | null = NOW): void {
  dom.answer({
    "/findings": { items: ids.map(finding), next_cursor: null, severity_breakdown: { HIGH: ids.length } },
    "/findings/summary": { total: ids.length, buckets: [], tactics: [], rules: [], last_scan },
    "POST /findings/triage": {},
  });
}

test("the page's words for triage are the contract's", () => {
  expect(terms.SEVERITIES).toEqual([...SEVERITIES]);
  expect(Object.keys(terms.STATUS_KEYS)).toEqual([...STATUSES]);
  expect(Object.keys(terms.DISPOSITION_KEYS)).toEqual([...DISPOSITIONS]);
});

test.each([
  [null, "Nothing has been scanned yet"],
  ["2020-01-01T00:00:00.000Z", "has been read. Run secops live"],
  [NOW, "Nothing needs attention"],
])("an empty queue is all clear only after a recent scan: %p", async (lastScan, said) => {
  serve([], lastScan);
  const root = await dom.show(<Queue />);
  await dom.until(() => root.textContent.includes(said) && root.querySelector(".empty"));
  expect(root.textContent.includes("Nothing needs attention")).toBe(lastScan === NOW);
});

test("the selection and the current row follow their findings through a refresh", async () => {
  serve(["A", "B", "C"]);
  const root = await dom.show(<Queue />);
  const current = () => root.querySelector("tr[aria-current] a")?.textContent;
  const press = (key: string) => dom.window.dispatchEvent(new dom.window.KeyboardEvent("keydown", { key }));
  await dom.until(() => root.querySelector("tbody tr"));
  for (const [at, id] of ["A", "B"].entries()) {
    press("j");
    await dom.until(() => current() === id);
    press("x");
    await dom.until(() => root.textContent.includes(`${at + 1} selected`));
  }
  serve(["NEW", "C", "B"]);
  writes.set(writes.get() + 1);
  await dom.until(() => root.textContent.includes("NEW"));
  expect([current(), dom.window.document.activeElement?.textContent]).toEqual(["B", "B"]);
  press("c");
  const sent = await dom.until(() => dom.asked.find(({ method }) => method === "POST"));
  expect(sent.body).toEqual({ ids: ["B"], status: "closed" });
});

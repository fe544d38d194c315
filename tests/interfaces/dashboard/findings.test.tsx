import { expect, test } from "bun:test";
import { SEVERITIES } from "../../../src/base/mod.ts";
import type { FindingSummary } from "../../../src/contracts/mod.ts";
import { DISPOSITIONS, STATUSES } from "../../../src/contracts/mod.ts";
import { useDom } from "./dom.ts";

const dom = useDom();
const { QueuePage } = await import("../../../src/interfaces/dashboard/page/findings/queue/queue-page.tsx");
const { refreshAll } = await import("../../../src/interfaces/dashboard/page/data/api.ts");
const shortcuts = await import("../../../src/interfaces/dashboard/page/findings/triage/keyboard-shortcuts.ts");

const NOW = new Date().toISOString();

function finding(id: string): FindingSummary {
  const lists = { attack_types: [], rules: ["a-rule"], mitre: [] };
  const origin = { runtime: "codex", session: null, session_key: null, first_seen: NOW, last_seen: NOW };
  return {
    id,
    title: id,
    severity: "HIGH",
    status: "open",
    disposition: "unreviewed",
    evidence_total: 1,
    ...lists,
    ...origin,
  };
}

function serve(ids: string[], last_scan: string | null = NOW): void {
  dom.stubApi({
    "/findings": { items: ids.map(finding), next_cursor: null, severity_breakdown: { HIGH: ids.length } },
    "/findings/summary": { total: ids.length, buckets: [], tactics: [], rules: [], last_scan },
    "/health": { warnings: [] },
    "POST /findings/triage": {},
  });
}

test("the page offers the same severities, statuses and dispositions as the API", async () => {
  serve([]);
  const root = await dom.render(<QueuePage />);
  const options = [...root.querySelectorAll('select[aria-label="Severity"] option')].slice(1);
  expect(options.map(({ textContent }) => textContent.toUpperCase())).toEqual([...SEVERITIES]);
  expect(Object.keys(shortcuts.STATUS_KEYS)).toEqual([...STATUSES]);
  expect(Object.keys(shortcuts.DISPOSITION_KEYS)).toEqual([...DISPOSITIONS]);
});

test.each([
  [null, "Nothing has been scanned yet"],
  ["2020-01-01T00:00:00.000Z", "has not been scanned. Run secops live to scan it"],
  [NOW, "Nothing needs attention"],
])("an empty queue is all clear only after a recent scan: %p", async (lastScan, text) => {
  serve([], lastScan);
  const root = await dom.render(<QueuePage />);
  await dom.waitFor(() => root.textContent.includes(text) && root.querySelector(".empty"));
  expect(root.textContent.includes("Nothing needs attention")).toBe(lastScan === NOW);
});

test("the selection and the current row follow their findings through a refresh", async () => {
  serve(["A", "B", "C"]);
  const root = await dom.render(<QueuePage />);
  const current = () => root.querySelector("tr[aria-current] a")?.textContent;
  const press = (key: string) => dom.window.dispatchEvent(new dom.window.KeyboardEvent("keydown", { key }));
  await dom.waitFor(() => root.querySelector("tbody tr"));
  for (const [at, id] of ["A", "B"].entries()) {
    press("j");
    await dom.waitFor(() => current() === id);
    press("x");
    await dom.waitFor(() => root.textContent.includes(`${at + 1} selected`));
  }
  serve(["NEW", "C", "B"]);
  refreshAll();
  await dom.waitFor(() => root.textContent.includes("NEW"));
  expect([current(), dom.window.document.activeElement?.textContent]).toEqual(["B", "B"]);
  press("c");
  const sent = await dom.waitFor(() => dom.requests.find(({ method }) => method === "POST"));
  expect(sent.body).toEqual({ ids: ["B"], status: "closed" });
});

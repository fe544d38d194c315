import { expect, test } from "bun:test";
import { h } from "preact";
import { useDom } from "./dom.ts";

const dom = useDom();
const { Runners } = await import("../../../src/interfaces/dashboard/page/automation/runners.tsx");
const { Runs } = await import("../../../src/interfaces/dashboard/page/automation/runs.tsx");
const { Outbox } = await import("../../../src/interfaces/dashboard/page/automation/outbox.tsx");
const { Audit } = await import("../../../src/interfaces/dashboard/page/system/audit.tsx");
const { Conflicts } = await import("../../../src/interfaces/dashboard/page/system/conflicts.tsx");
const { HealthChecks } = await import("../../../src/interfaces/dashboard/page/system/health.tsx");
const { QualityReport } = await import("../../../src/interfaces/dashboard/page/system/quality.tsx");
const { Sources } = await import("../../../src/interfaces/dashboard/page/system/sources.tsx");

const TIME = "2026-01-01T00:00:00.000Z";

test("on the edge, what lives on the core says so and asks for nothing", async () => {
  for (const view of [Runs, Outbox, HealthChecks, Sources, Audit]) {
    const root = await dom.show(h(view, {}), "/", { server: "edge" });
    expect(root.textContent).toContain("only on each machine's core");
  }
  expect(dom.asked).toEqual([]);
});

test("a silent runner is not shown by its last state, and an audit alarm is explained", async () => {
  const audit_alarm = { reason: "went_backwards", at: TIME, from: { sequence: 9 }, to: { sequence: 4 } };
  const runner = { runner: "build-2", silent: true, state: "succeeded", last_heartbeat: TIME, audit_alarm };
  dom.answer({
    "/control/status": {
      runners: [runner],
      runner_count: 30,
      silent: ["build-2", "web-1"],
      silent_count: 2,
      commands: {},
    },
  });
  const root = await dom.show(h(Runners, {}), "/automation");
  const card = await dom.until(() => root.querySelector(".runner"));
  expect(card.textContent).toContain("went back from entry 9 to 4");
  expect(card.textContent).not.toContain("Succeeded");
  expect(root.querySelector('a[href="/automation?runner=web-1"]')).not.toBeNull();
});

test("the outbox gives its reasons, and Retry asks the core", async () => {
  const entry = {
    id: 1,
    kind: "sync",
    sequence: 3,
    state: "set_aside",
    bytes: 2048,
    queued_at: TIME,
    attempts: 1,
    reason: "Another machine's finding",
  };
  const backoff = { failures: 2, reason: "No answer", retry_at: TIME };
  dom.answer({
    "/outbox": { depth: 0, bytes: 0, set_aside: 1, backoff, items: [entry] },
    "POST /outbox/retry": { queued: 1 },
  });
  const root = await dom.show(h(Outbox, {}), "/automation/outbox");
  await dom.until(() => root.textContent.includes(entry.reason));
  expect(root.textContent).toContain("failed 2 times in a row");
  [...root.querySelectorAll("button")].find(({ textContent }) => textContent === "Retry")?.click();
  await dom.until(() => dom.asked.some(({ method, path }) => `${method} ${path}` === "POST /outbox/retry"));
});

test("an empty ontology is not shown as fully covered", async () => {
  dom.answer({ "/ontology/quality": { entities: 0, canonical_id_coverage: 1 } });
  const root = await dom.show(h(QualityReport, {}), "/system/quality");
  await dom.until(() => root.textContent.includes("nothing to measure"));
  expect(root.textContent).not.toContain("100%");
});

test("a conflict is resolved on a core, and only listed on the edge", async () => {
  const claims = [
    { source: "first", value: "a" },
    { source: "second", value: "b" },
  ];
  const conflict = { entity_id: "asset:edge:x", property: "owner", state: "open", claims, resolved_to: null };
  dom.answer({ "/ontology/conflicts": { items: [conflict] }, "POST /conflicts/resolve": conflict });
  const root = await dom.show(h(Conflicts, {}), "/system/conflicts");
  (await dom.until(() => root.querySelectorAll("button")[1])).click();
  const { body } = await dom.until(() => dom.asked.find(({ method }) => method === "POST"));
  expect(body).toEqual({ entity_id: "asset:edge:x", property: "owner", source: "second" });
  await dom.show(h(Conflicts, {}), "/system/conflicts", { server: "edge" });
  await dom.until(() => root.textContent.includes("second says b"));
  expect(root.querySelector("button")).toBeNull();
});

test("the trail reads as sentences, and hostile text stays text", async () => {
  const entry = { seq: 1, time: TIME, actor: "dana", subject: "OCF-1", hash: "" };
  const items = [
    { ...entry, action: "finding.disposition", detail: { from: "unreviewed", to: "true_positive" } },
    { ...entry, action: "finding.note", detail: { text: "<img src=x>\u202e" } },
    { ...entry, action: "constructor.new_step", detail: {}, time: "edited" },
  ];
  dom.answer({ "/audit": { head: { seq: 3, hash: "ab" }, items } });
  const root = await dom.show(h(Audit, {}), "/system/audit");
  await dom.until(() => root.querySelector("td"));
  expect([...root.querySelectorAll("td.main p")].map(({ textContent }) => textContent)).toEqual([
    "dana changed the disposition of OCF-1 from unreviewed to true positive",
    "dana added a note to OCF-1",
    "<img src=x>\\u202e",
    "dana recorded “new step” for OCF-1",
  ]);
  expect(root.querySelectorAll('td a[href="/findings/OCF-1"]')).toHaveLength(2);
});

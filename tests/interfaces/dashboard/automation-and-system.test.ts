import { expect, test } from "bun:test";
import { h } from "preact";
import { useDom } from "./dom.ts";

const dom = useDom();
const { RunnersTab } = await import("../../../src/interfaces/dashboard/page/automation/runners-tab.tsx");
const { RunsTab } = await import("../../../src/interfaces/dashboard/page/automation/runs-tab.tsx");
const { OutboxTab } = await import("../../../src/interfaces/dashboard/page/automation/outbox-tab.tsx");
const { AuditTab } = await import("../../../src/interfaces/dashboard/page/system/audit-tab.tsx");
const { ConflictsTab } = await import("../../../src/interfaces/dashboard/page/system/conflicts-tab.tsx");
const { HealthTab } = await import("../../../src/interfaces/dashboard/page/system/health-tab.tsx");
const { QualityTab } = await import("../../../src/interfaces/dashboard/page/system/quality-tab.tsx");
const { SourcesTab } = await import("../../../src/interfaces/dashboard/page/system/sources-tab.tsx");

const TIME = "2026-01-01T00:00:00.000Z";

test("on the edge, the core-only tabs say that they are unavailable and make no requests", async () => {
  for (const view of [RunsTab, OutboxTab, HealthTab, SourcesTab, AuditTab]) {
    const root = await dom.render(h(view, {}), "/", { server: "edge" });
    expect(root.textContent).toContain("are not available in the hosted view");
  }
  expect(dom.requests).toEqual([]);
});

test("a runner that stopped reporting does not show its last state, and an audit alarm is explained", async () => {
  const audit_alarm = { reason: "went_backwards", at: TIME, from: { sequence: 9 }, to: { sequence: 4 } };
  const runner = { runner: "build-2", silent: true, state: "succeeded", last_heartbeat: TIME, audit_alarm };
  dom.stubApi({
    "/control/status": {
      runners: [runner],
      runner_count: 30,
      silent: ["build-2", "web-1"],
      silent_count: 2,
      commands: {},
    },
  });
  const root = await dom.render(h(RunnersTab, {}), "/automation");
  const card = await dom.waitFor(() => root.querySelector(".runner"));
  expect(card.textContent).toContain("went back from entry 9 to 4");
  expect(card.textContent).not.toContain("Succeeded");
  expect(root.querySelector('a[href="/automation?runner=web-1"]')).not.toBeNull();
});

test("the outbox gives its reasons, and Retry sends a request to the core", async () => {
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
  dom.stubApi({
    "/outbox": { depth: 0, bytes: 0, set_aside: 1, backoff, items: [entry] },
    "POST /outbox/retry": { queued: 1 },
  });
  const root = await dom.render(h(OutboxTab, {}), "/automation/outbox");
  await dom.waitFor(() => root.textContent.includes(entry.reason));
  expect(root.textContent).toContain("failed 2 times in a row");
  [...root.querySelectorAll("button")].find(({ textContent }) => textContent === "Retry")?.click();
  await dom.waitFor(() => dom.requests.some(({ method, path }) => `${method} ${path}` === "POST /outbox/retry"));
});

test("an empty ontology is not shown as fully covered", async () => {
  dom.stubApi({ "/ontology/quality": { entities: 0, canonical_id_coverage: 1 } });
  const root = await dom.render(h(QualityTab, {}), "/system/quality");
  await dom.waitFor(() => root.textContent.includes("nothing to measure"));
  expect(root.textContent).not.toContain("100%");
});

test("a conflict is resolved on a core, and only listed on the edge", async () => {
  const claims = [
    { source: "first", value: "a" },
    { source: "second", value: "b" },
  ];
  const conflict = { entity_id: "asset:edge:x", property: "owner", state: "open", claims, resolved_to: null };
  dom.stubApi({ "/ontology/conflicts": { items: [conflict] }, "POST /conflicts/resolve": conflict });
  const root = await dom.render(h(ConflictsTab, {}), "/system/conflicts");
  (await dom.waitFor(() => root.querySelectorAll("button")[1])).click();
  const { body } = await dom.waitFor(() => dom.requests.find(({ method }) => method === "POST"));
  expect(body).toEqual({ entity_id: "asset:edge:x", property: "owner", source: "second" });
  await dom.render(h(ConflictsTab, {}), "/system/conflicts", { server: "edge" });
  await dom.waitFor(() => root.textContent.includes("second says b"));
  expect(root.querySelector("button")).toBeNull();
});

test("the audit trail reads as sentences, and hostile text stays text", async () => {
  const entry = { seq: 1, time: TIME, actor: "dana", subject: "OCF-1", hash: "" };
  const items = [
    { ...entry, action: "finding.disposition", detail: { from: "unreviewed", to: "true_positive" } },
    { ...entry, action: "finding.note", detail: { text: "<img src=x>\u202e" } },
    { ...entry, action: "constructor.new_step", detail: {}, time: "edited" },
  ];
  dom.stubApi({ "/audit": { head: { seq: 3, hash: "ab" }, items } });
  const root = await dom.render(h(AuditTab, {}), "/system/audit");
  await dom.waitFor(() => root.querySelector("td"));
  expect([...root.querySelectorAll("td.main p")].map(({ textContent }) => textContent)).toEqual([
    "dana changed the disposition of OCF-1 from unreviewed to true positive",
    "dana added a note to OCF-1",
    "<img src=x>\\u202e",
    "dana recorded “new step” for OCF-1",
  ]);
  expect(root.querySelectorAll('td a[href="/findings/OCF-1"]')).toHaveLength(2);
});

test("a guard that is not judging shows on its runner's card", async () => {
  const guards = [
    { runtime: "codex", state: "silent" },
    { runtime: "pi", state: "judging" },
  ];
  const runners = [{ runner: "build-2", silent: false, state: "succeeded", last_heartbeat: TIME, guards }];
  dom.stubApi({ "/control/status": { runners, runner_count: 1, silent: [], silent_count: 0, commands: {} } });
  const root = await dom.render(h(RunnersTab, {}), "/automation");
  const card = await dom.waitFor(() => root.querySelector(".runner"));
  expect(card.textContent.match(/guard in \S+ is not judging/g)).toEqual(["guard in codex is not judging"]);
});

test("the health tab does not blame the scans for a guard that is not judging", async () => {
  const check = (name, state) => ({ name, state, informational: false, message: "" });
  const checks = [check("findings_file", "ok"), check("guard", "warning")];
  dom.stubApi({ "/health": { state: "warning", checked_at: TIME, checks, warnings: [] } });
  const root = await dom.render(h(HealthTab, {}), "/system");
  await dom.waitFor(() => root.querySelector("table"));
  expect(root.textContent).toMatch(/The guard needs attention.*Scans are up to date/);
});

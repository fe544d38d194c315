import { expect, test } from "bun:test";
import { Value } from "@sinclair/typebox/value";
import { tables } from "../../db/mod.ts";
import { FindingSchema } from "../../src/contracts/mod.ts";
import { addNote, readFinding, setDisposition, setStatus, updateEvidenceOutcome } from "../../src/findings/mod.ts";
import { useFolders } from "../db/scratch.ts";
import { FindingFixture, ruleMatch } from "./finding-fixture.ts";

const newFolder = useFolders();
const actor = "alice";

function alertSeverities({ store }: FindingFixture): string[] {
  return store.db
    .select()
    .from(tables.alerts)
    .all()
    .map(({ severity }) => severity);
}

function evidenceSummaries(book: FindingFixture): string[][] {
  return book.findings().map(({ evidence }) => evidence.map(({ summary }) => summary));
}

test("an episode's matches make one finding, which outlives its events", () => {
  using book = new FindingFixture(newFolder());
  book.event(0, [], { kind: "prompt", summary: "An earlier task" });
  book.event(1, [], { kind: "prompt", summary: "Set it up" });
  const staged = book.event(2);
  book.record(
    book.event(3, [ruleMatch("read", "MEDIUM")]),
    book.event(4, [ruleMatch("sent", "CRITICAL", { cites: [staged.id] })]),
  );
  book.store.db.delete(tables.events).run();

  const [finding, ...others] = book.findings();
  expect(others).toEqual([]);
  expect(Value.Check(FindingSchema, finding)).toBe(true);
  expect(finding).toMatchObject({
    title: "sent seen",
    severity: "CRITICAL",
    rules: ["sent", "read"],
    first_seen: "2026-03-01T09:03:00.000Z",
    last_seen: "2026-03-01T09:04:00.000Z",
    asked: { text: "Set it up" },
    evidence: [{ rules: [] }, { rules: ["read"] }, { rules: ["sent"] }],
    rule_details: [{ advice: "Undo sent" }, { advice: "Undo read" }],
    history: [{ action: "created", to: "CRITICAL" }],
  });
});

test("the gap runs from the last match, and recording the same again changes nothing", () => {
  using book = new FindingFixture(newFolder());
  const events = [0, 25, 50, 90].map((minute) => book.event(minute, [ruleMatch("read", "HIGH")]));
  expect(book.record(...events).opened).toBe(2);
  const before = book.findings();
  expect(book.record(...events).opened).toBe(0);
  expect(book.findings()).toEqual(before);
  expect(evidenceSummaries(book)).toEqual([["step 1", "step 2", "step 3"], ["step 4"]]);
});

test.each<[string, (book: FindingFixture) => unknown, number]>([
  ["a status", (book) => setStatus(book.store, [book.firstId], { to: "triaged", actor }), 2],
  ["a disposition", (book) => setDisposition(book.store, [book.firstId], { to: "expected", actor }), 2],
  ["a note", (book) => addNote(book.store, [book.firstId], { author: actor, text: "Looking" }), 1],
])("whether %s seals a finding", (_, triage, findings) => {
  using book = new FindingFixture(newFolder());
  book.record(book.event(0, [ruleMatch("read", "HIGH")]));
  triage(book);
  book.record(book.event(1, [ruleMatch("sent", "CRITICAL")]));
  expect(book.findings()).toHaveLength(findings);
});

test("an alert comes when a finding reaches HIGH, and again when it rises", () => {
  using book = new FindingFixture(newFolder());
  for (const [minute, severity] of (["MEDIUM", "HIGH", "HIGH", "CRITICAL", "LOW"] as const).entries()) {
    book.record(book.event(minute, [ruleMatch(`rule-${minute}`, severity)]));
  }
  expect(alertSeverities(book)).toEqual(["HIGH", "CRITICAL"]);
  expect(book.findings()[0]?.history.map(({ to }) => to)).toEqual(["MEDIUM", "HIGH", "CRITICAL"]);
});

test("a new rule's earlier match joins the finding after it, which keeps its ID", () => {
  using book = new FindingFixture(newFolder());
  const [early, late] = [book.event(0, [ruleMatch("new", "LOW")]), book.event(10, [ruleMatch("old", "HIGH")])];
  book.record(late);
  const id = book.firstId;
  book.record(early, late);
  expect(book.findings()).toMatchObject([{ id, first_seen: "2026-03-01T09:00:00.000Z", rules: ["old", "new"] }]);
});

test("a new rule's matches within a sealed finding make one finding of their own", () => {
  using book = new FindingFixture(newFolder());
  const events = [0, 1, 2].map((minute) => book.event(minute, [ruleMatch("old", "HIGH")]));
  book.record(...events);
  const id = book.firstId;
  setStatus(book.store, [id], { to: "closed", actor });
  const sealed = readFinding(book.store, id);
  book.record(...events.map((event) => ({ ...event, matches: [ruleMatch("old", "LOW"), ruleMatch("new", "MEDIUM")] })));
  expect(readFinding(book.store, id)).toEqual(sealed);
  expect(book.findings().filter((finding) => finding.id !== id)).toMatchObject([{ rules: ["new"], evidence_total: 3 }]);
});

test("a rule's new severity changes an unsealed finding", () => {
  using book = new FindingFixture(newFolder());
  const events = [0, 1].map((minute) => book.event(minute, [ruleMatch("read", "HIGH")]));
  book.record(...events);
  book.record(...events.map((event) => ({ ...event, matches: [ruleMatch("read", "LOW")] })));
  expect(book.findings()).toMatchObject([{ severity: "LOW", history: [{ to: "HIGH" }, { from: "HIGH", to: "LOW" }] }]);
  expect(alertSeverities(book)).toEqual(["HIGH"]);
});

test("a match on a result cites its call, and a late outcome reaches a sealed finding", () => {
  using book = new FindingFixture(newFolder());
  const call = book.event(0);
  book.record(book.event(1, [ruleMatch("planted", "HIGH")], { kind: "result", refersTo: call.id }));
  setStatus(book.store, [book.firstId], { to: "closed", actor });
  const revision = (): number => book.store.db.select().from(tables.findings).get()?.revision ?? 0;
  const before = revision();
  book.store.write(() => updateEvidenceOutcome(book.store, { id: call.id, outcome: "failed", reason: "exit 1" }));
  expect(book.findings()[0]?.evidence).toMatchObject([{ outcome: "failed", reason: "exit 1" }, { kind: "result" }]);
  expect(revision()).toBeGreaterThan(before);
});

test("a suppressed match raises nothing and is counted once", () => {
  using book = new FindingFixture(newFolder());
  const event = book.event(0, [ruleMatch("sent", "CRITICAL", { suppressedBy: "example.com" })]);
  expect([book.record(event).suppressed, book.record(event).suppressed]).toEqual([1, 0]);
  expect(book.findings()).toEqual([]);
});

test("a finding closes when the last of its conditions is resolved, and only once", () => {
  using book = new FindingFixture(newFolder(), null);
  const conditions = ["exposed", "open-dm"].map((rule) => book.event(0, [ruleMatch(rule, "HIGH")], { kind: "record" }));
  const resolutions = conditions.map(({ id }) => book.event(5, [], { kind: "record", refersTo: id }));
  book.record(...conditions, ...resolutions.slice(0, 1));
  expect(book.findings()).toMatchObject([{ session: null, status: "open" }]);
  book.record(...resolutions);
  expect(book.findings()[0]?.history.at(-1)).toMatchObject({ actor: "secops", to: "closed" });

  setStatus(book.store, [book.firstId], { to: "open", actor });
  book.record(...conditions, ...resolutions);
  expect(book.findings()).toMatchObject([{ status: "open" }]);
});

test("a session's finding has the same ID on any machine, and a sessionless one does not", () => {
  const ids = ["session-1", "session-1", null, null].map((session) => {
    using book = new FindingFixture(newFolder(), session);
    book.record(book.event(0, [ruleMatch("read", "HIGH")]));
    return book.firstId;
  });
  expect(ids[0]).toBe(ids[1] ?? "");
  expect(new Set(ids).size).toBe(3);
});

test("a huge episode shows each rule's event and the most severe others, in order", () => {
  using book = new FindingFixture(newFolder());
  const noise = Array.from({ length: 50 }, () => book.event(0, [ruleMatch("noise", "LOW")]));
  const late = [ruleMatch("sent", "CRITICAL"), ruleMatch("sent", "CRITICAL"), ruleMatch("other", "INFO")];
  book.record(...noise, ...late.map((match) => book.event(1, [match])));
  const finding = readFinding(book.store, book.firstId, { evidenceLimit: 4 });
  expect(finding.evidence.map(({ summary }) => summary)).toEqual(["step 1", "step 51", "step 52", "step 53"]);
  expect(finding.evidence_total).toBe(53);
});

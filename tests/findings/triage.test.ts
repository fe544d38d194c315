import { expect, test } from "bun:test";
import { listAudit, verifyAudit } from "../../src/audit/mod.ts";
import { addNote, resolveFindingId, setDisposition, setStatus } from "../../src/findings/mod.ts";
import { useFolders } from "../db/scratch.ts";
import { FindingFixture, ruleMatch } from "./finding-fixture.ts";

const newFolder = useFolders();
const actor = "alice";

function storeWithFindings(findings: number): FindingFixture {
  const book = new FindingFixture(newFolder());
  book.record(...Array.from({ length: findings }, (_, hour) => book.event(hour * 60, [ruleMatch("read", "HIGH")])));
  return book;
}

test("an ID may be typed in any case, without its prefix, or in part", () => {
  using book = storeWithFindings(1);
  const id = book.firstId;
  for (const typed of [id, id.toLowerCase(), id.slice(4), id.slice(0, 6), ` ${id.slice(4, 7).toLowerCase()}`]) {
    expect(resolveFindingId(book.store, typed)).toBe(id);
  }
  for (const typed of ["", "OCF-", "%", `${id}0`])
    expect(() => resolveFindingId(book.store, typed)).toThrow("Cannot find");
});

test("a prefix that several IDs share is an error that lists them", () => {
  using book = storeWithFindings(17);
  const starts = book.findings().map(({ id }) => id.slice(0, 5));
  const shared = starts.find((start, index) => starts.indexOf(start) !== index) ?? "";
  expect(() => resolveFindingId(book.store, shared)).toThrow(new RegExp(`: ${shared}\\w+, ${shared}`));
});

test("several findings change together or not at all", () => {
  using book = storeWithFindings(2);
  const ids = book.findings().map(({ id }) => id);
  expect(() => setStatus(book.store, [...ids, "OCF-0000000000000000"], { to: "closed", actor })).toThrow("Cannot find");
  expect(book.findings().map(({ status }) => status)).toEqual(["open", "open"]);
  expect(setStatus(book.store, [...ids, ...ids], { to: "closed", actor })).toHaveLength(2);
  expect(book.findings().map(({ status }) => status)).toEqual(["closed", "closed"]);
});

test("each change is in the history and the audit trail, and setting the same value again is no change", () => {
  using book = storeWithFindings(1);
  const ids = [book.firstId];
  setDisposition(book.store, ids, { to: "true_positive", actor });
  setDisposition(book.store, ids, { to: "true_positive", actor });
  addNote(book.store, ids, { author: "bob", text: "Rotated" });
  expect(book.findings()).toMatchObject([
    {
      status: "open",
      history: [{ actor: "secops" }, { actor, from: "unreviewed", to: "true_positive" }, { actor: "bob" }],
    },
  ]);
  const actions = [...listAudit(book.store)].map(({ action }) => action);
  expect(actions).toEqual(["finding.created", "finding.disposition", "finding.note"]);
  expect(verifyAudit(book.store).ok).toBe(true);
});

test("a note is redacted, and an empty or overlong one is refused", () => {
  using book = storeWithFindings(1);
  const note = (text: string) => (): unknown => addNote(book.store, [book.firstId], { author: actor, text });
  note("It used https://dev:fake-pass-4711@example.com/")();
  expect(book.findings()[0]?.notes).toHaveLength(1);
  expect(JSON.stringify([book.findings(), [...listAudit(book.store)]])).not.toContain("fake-pass-4711");
  expect(note(" ")).toThrow("needs an author and some text");
  expect(note("x".repeat(10_001))).toThrow("the maximum is 10000");
});

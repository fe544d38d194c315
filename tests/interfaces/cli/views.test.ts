import { expect, test } from "bun:test";
import { visible, visibleJson } from "../../../src/base/mod.ts";
import { addNote, updateEvidenceOutcome } from "../../../src/findings/mod.ts";
import { PLAIN_SCREEN, type Screen } from "../../../src/interfaces/cli/terminal/mod.ts";
import { findingNote } from "../../../src/interfaces/cli/views/finding-note.ts";
import { findingTable } from "../../../src/interfaces/cli/views/finding-table.ts";
import { useFolders } from "../../db/scratch.ts";
import { FindingFixture, ruleMatch } from "../../findings/finding-fixture.ts";

const newFolder = useFolders();
const HOSTILE = "\x1b[2J\r\x9b\u202e\u200b\u{e0041}\x7f";
const command = (...words: string[]): string => ["secops", ...words].join(" ");

function incident(text: string): FindingFixture {
  const book = new FindingFixture(newFolder());
  book.event(0, [], { kind: "prompt", summary: `Please ${text}` });
  const staged = book.event(1, [], { summary: `tar ${text}` });
  book.record(
    book.event(2, [ruleMatch("sent", "CRITICAL", { headline: `Sent ${text}`, cites: [staged.id] })], {
      summary: `curl ${text}`,
    }),
  );
  return book;
}

function views(book: FindingFixture, screen: Screen): string[] {
  const findings = book.findings();
  return [
    ...findings.flatMap((finding) => findingNote(finding, { screen, verbose: false, command })),
    ...findingTable(findings, screen),
  ];
}

test("hidden characters are spelled out, and other text is left alone", () => {
  expect(visible(`${HOSTILE}\né日本`)).toBe("\\x1b[2J\\r\\x9b\\u202e\\u200b\\u{e0041}\\x7f\\né日本");
  const json = visibleJson({ text: HOSTILE });
  expect(json).toMatch(/^[\n -~]+$/);
  expect(JSON.parse(json)).toEqual({ text: HOSTILE });
});

test("a finding reads as an incident note", () => {
  using book = incident("keys");
  const text = views(book, PLAIN_SCREEN).join("\n");
  expect(text).toStartWith(`CRITICAL  Sent keys

Finding   ${book.firstId}
Triage    open, unreviewed
When      2026-03-01 09:02:00 UTC
Runtime   openclaw
Session   main (session-1)
Source    t.jsonl:3
Attack    exfiltration
MITRE     T1048

What was asked
  Please keys

What happened
  09:01:00  exec    tar keys
                    no result recorded
  09:02:00  exec    curl keys
                    no result recorded
                    CRITICAL  Sent keys

Why it matters
  Why sent

What to do
  Undo sent
`);
});

test("a title says when the attempt was denied", () => {
  using book = incident("keys");
  const id = book.findings()[0]?.evidence.at(-1)?.event_id ?? "";
  book.store.write(() => updateEvidenceOutcome(book.store, { id, outcome: "denied", reason: "not allowed" }));
  const text = views(book, PLAIN_SCREEN).join("\n");
  expect(text).toStartWith("CRITICAL  Sent keys (attempt denied)\n");
  expect(text).toContain("denied: not allowed");
});

test.each([60, 80, 120])("nothing but a command to copy is wider than a screen of %d", (width) => {
  using book = incident(`${"長い words ".repeat(30)}${"x".repeat(300)}`);
  const lines = views(book, { width, colour: true, interactive: true });
  expect(lines.join("")).toContain("\x1b[1;31mCRITICAL");
  expect(lines.filter((line) => Bun.stringWidth(line) > width && !line.includes("secops findings"))).toEqual([]);
});

test("no view passes a control character on", () => {
  using book = incident(HOSTILE);
  addNote(book.store, [book.firstId], { author: HOSTILE, text: `one\n${HOSTILE}` });
  const text = views(book, PLAIN_SCREEN).join("\n");
  expect(text).toContain("curl \\x1b[2J");
  expect(text).toMatch(/^[\n -~]+$/);
});

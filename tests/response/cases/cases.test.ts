import { expect, test } from "bun:test";
import { listAudit } from "../../../src/audit/mod.ts";
import { CASE_STATUSES, type CaseStatus } from "../../../src/contracts/mod.ts";
import { parseIndicator } from "../../../src/response/cases/indicator.ts";
import * as cases from "../../../src/response/cases/mod.ts";
import { useMachines } from "../../e2e/harness.ts";
import { openInventoryFixture } from "../../supply-chain/inventory/projects.ts";
import { actor, SECRET, seed } from "./fixtures.ts";

const newMachine = useMachines();

test("only the listed transitions are made, and a refusal changes nothing", () => {
  using fixture = openInventoryFixture(newMachine());
  const { store } = fixture;
  const ways: CaseStatus[][] = [
    [],
    ["investigating"],
    ["investigating", "confirmed"],
    ["investigating", "dismissed"],
    ["investigating", "dismissed", "closed"],
  ];
  const made: string[] = [];
  for (const way of ways) {
    for (const to of CASE_STATUSES) {
      const { id } = cases.openCase(store, { title: "A case", actor });
      for (const step of way) cases.setCaseStatus(store, id, { to: step, actor });
      const before = cases.readCase(store, id);
      try {
        const after = cases.setCaseStatus(store, id, { to, actor });
        if (after.history.length > before.history.length) made.push(`${before.status} ${to}`);
      } catch (error) {
        expect(error).toMatchObject({ code: "invalid_transition" });
        expect(cases.readCase(store, id)).toEqual(before);
      }
    }
  }
  expect(made).toEqual([
    "open investigating",
    "investigating confirmed",
    "investigating dismissed",
    "confirmed closed",
    "dismissed closed",
  ]);
  const { id } = cases.openCase(store, { title: "Nothing to it", actor });
  expect(cases.dismissCase(store, id, { actor }).status).toBe("dismissed");
  cases.setCaseStatus(store, id, { to: "closed", actor });
  expect(() => cases.addTask(store, id, { title: "Late", actor })).toThrow("it is closed");
  expect(cases.addCaseNote(store, id, { text: "Late", actor }).notes).toHaveLength(1);
});

test("findings come and go with their alerts, all or none", async () => {
  using fixture = openInventoryFixture(newMachine());
  const { store } = fixture;
  const finding = await seed(store);
  const { id } = cases.openCase(store, { title: "A case", actor });
  const members = (...members: string[]) => ({ members, actor });
  expect(() => cases.addToCase(store, id, members(finding, `${finding}-2`))).toThrow("Cannot find alert");
  expect(cases.readCase(store, id).findings).toEqual([]);
  expect(cases.addToCase(store, id, members(finding.slice(0, 10).toLowerCase(), finding))).toMatchObject({
    severity: "CRITICAL",
    alerts: [{ id: `${finding}-1` }],
    counts: { findings: 1, alerts: 1 },
  });
  expect(cases.removeFromCase(store, id, members(finding, `${finding}-1`)).counts).toMatchObject({
    findings: 0,
    alerts: 0,
  });
  expect(() => cases.removeFromCase(store, id, members(finding))).toThrow("is not in");
  expect([...listAudit(store, { subject: id })].map((entry) => `${entry.actor} ${entry.action}`)).toEqual(
    ["opened", "added", "added", "removed", "removed"].map((action) => `dana case.${action}`),
  );
});

test.each([
  ["Files[.]Example(dot)NET.", "ioc:domain:files.example.net"],
  ["bücher.example", "ioc:domain:xn--bcher-kva.example"],
  ["203.0.113[.]7", "ioc:ip:203.0.113.7"],
  ["[2001:DB8:0:0::1]", "ioc:ip:2001:db8::1"],
  ["hxxps[://]me:pw@Example[.]com:443/a#b", "ioc:url:https://example.com/a"],
  [`SHA-256:${"AB".repeat(32)}`, `ioc:sha256:${"ab".repeat(32)}`],
  ["pkg:npm/%40scope/name@1.0.0", "ioc:package:npm:@scope/name@1.0.0"],
  ["npm:@scope/name", "ioc:package:npm:@scope/name"],
  ["PyPI:Foo_Bar", "ioc:package:pypi:foo-bar"],
])("the indicator %s is %s", (typed, id) => {
  expect(parseIndicator(typed).id).toBe(id);
  expect(parseIndicator(id).id).toBe(id);
});

test.each([
  "chalk",
  "two words.com",
  "999.1.1.1",
  "sha256:abcd",
  "npm:chalk@latest",
  "localhost:8080",
  "mailto:a",
  `${SECRET}.example.com`,
])("%s is no indicator", (typed) => expect(() => parseIndicator(typed)).toThrow("Cannot use the indicator"));

test("hostile text is stored redacted, and stays text in the report", () => {
  using fixture = openInventoryFixture(newMachine());
  const { store } = fixture;
  const hostile = `<img src=x> ![a](//example.com/a) [b](c) a|b \\| **d** \`e\` https://example.com www.example.com ana@example.com \x1b[2J ${SECRET}`;
  const lines = `${hostile}\r\n# Heading\n---\n1. item\n- item\n    code\n\`\`\`\n[x]: /y\n> deeper`;
  const { id } = cases.openCase(store, { title: hostile, summary: lines, actor });
  cases.addEvidence(store, id, { source: "<b>log</b>", locator: hostile, summary: lines, actor });
  cases.addHypothesis(store, id, { statement: hostile, actor });
  cases.addTask(store, id, { title: hostile, actor });
  cases.addIndicators(store, id, { values: [`https://example.com/?token=${SECRET}`, "203.0.113.7"], actor });
  const stored = cases.addCaseNote(store, id, { text: lines, actor: "<i>eve</i>" });
  expect(JSON.stringify([stored, ...listAudit(store)])).not.toContain(SECRET);
  expect(() => cases.addTask(store, id, { title: "x".repeat(201), actor })).toThrow("the maximum is 200");

  const report = cases.caseReport(store, id);
  const html = Bun.markdown.html(report, { autolinks: true });
  const tags = [...html.matchAll(/<(\w+)/g)].map(([, tag]) => tag);
  const ours = "blockquote h1 h2 li p strong table tbody td th thead tr ul";
  expect([...new Set(tags)].sort().join(" ")).toBe(ours);
  expect(["h1", "ul", "blockquote"].map((name) => tags.filter((tag) => tag === name).length)).toEqual([1, 1, 2]);
  expect(html).toMatch(/<td>&lt;img src=x&gt;[^<]+ a\|b \\\| [^<]+<\/td>\s*<td>open<\/td>/);
  expect(html).toContain("203.0.113[.]7");
  expect(html).toContain("hxxps[://]example[.]com/");
  expect(report).not.toContain("\x1b");
});

test("promoting a finding says how to open a case with it", () => {
  using fixture = openInventoryFixture(newMachine());
  expect(() => cases.promoteCandidate(fixture.store, "ocf-12", { actor })).toThrow("cases open TITLE --finding");
});

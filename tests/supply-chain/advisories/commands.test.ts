import { beforeAll, expect, test } from "bun:test";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { Value } from "@sinclair/typebox/value";
import { type Advisory, AdvisoryDetailSchema } from "../../../src/contracts/mod.ts";
import type { Exit, Machine } from "../../e2e/harness.ts";
import { configure, TOKENS, useServers } from "../../interfaces/http/local/serving.ts";
import { catalogue, covering, record } from "./fixtures.ts";

const { newMachine, serve } = useServers();
let machine: Machine;
let imported: Exit;
let url: string;

beforeAll(async () => {
  machine = configure(newMachine());
  const values = [
    record("GHSA-aaaa", { aliases: ["CVE-2025-1000"], summary: "Clears \x1b[2J it", details: "\x1b]0;title\x07" }),
    record("GHSA-Bbbb", { withdrawn: "2025-01-02T00:00:00Z" }),
    record("MAL-2025-1", { modified: "2025-06-01T00:00:00Z", affected: [covering("Bad_Kit", "introduced 0", "PyPI")] }),
    catalogue(["CVE-2025-1000"]),
    { id: "TEST-9" },
  ];
  const path = join(machine.root, "feed.jsonl");
  writeFileSync(path, values.map((value) => JSON.stringify(value)).join("\n"));
  imported = await machine.run("advisories", "import", path, "--json");
  ({ url } = await serve(machine));
});

function get(path: string, token: string = TOKENS.read): Promise<Response> {
  return fetch(`${url}/api/v1/advisories${path}`, { headers: { authorization: `Bearer ${token}` } });
}

/** A record to a page. */
async function listed(query: string): Promise<string> {
  const ids: string[] = [];
  for (let cursor: string | null = ""; cursor !== null; ) {
    const response = await get(`?limit=1${query && `&${query}`}${cursor && `&cursor=${cursor}`}`);
    const page = (await response.json()) as { items: Advisory[]; next_cursor: string | null };
    ids.push(...page.items.map(({ id }) => id));
    cursor = page.next_cursor;
  }
  return ids.join(" ");
}

test("import names the bad record, stores the others, and exits 1", () => {
  expect(imported.code).toBe(1);
  expect(imported.stderr).toContain("feed.jsonl, line 5 (TEST-9): modified is missing");
  expect(JSON.parse(imported.stdout)).toMatchObject({
    records: { added: 3 },
    kev: { added: 1 },
    findings: { opened: 0 },
  });
});

test("list, show and check print hostile text as text", async () => {
  const [list, show, check] = await Promise.all([
    machine.run("advisories", "list", "--kev"),
    machine.run("advisories", "show", "cve-2025-1000"),
    machine.run("advisories", "check", "widget@1.0.0", "--fail-on", "medium"),
  ]);
  expect([list.code, show.code, check.code]).toEqual([0, 0, 3]);
  for (const { stdout } of [list, show, check]) {
    expect(stdout).toContain("Clears \\x1b[2J it");
    expect(stdout).not.toContain("\x1b");
    expect(stdout).not.toContain("GHSA-Bbbb");
  }
});

test("a list that stops at its limit says so", async () => {
  expect(await machine.json("advisories", "list", "--limit", "2")).toMatchObject({
    advisories: [{}, {}],
    truncated: true,
  });
  expect(await machine.json("advisories", "list", "--limit", "3")).not.toHaveProperty("truncated");
  expect((await machine.run("advisories", "list", "--limit", "2")).stderr).toContain(
    "There are more. Raise --limit to see them.",
  );
});

test.each([
  ["", "MAL-2025-1 GHSA-aaaa GHSA-Bbbb"],
  ["ecosystem=PyPI", "MAL-2025-1"],
  ["package=bad.kit", "MAL-2025-1"],
  ["package=widget&withdrawn=false", "GHSA-aaaa"],
  ["package=widget&ecosystem=pypi", ""],
  ["severity=critical&malicious=true&since=2025-02-01", "MAL-2025-1"],
  ["kev=false", "MAL-2025-1 GHSA-Bbbb"],
  ["search=cve-2025", "GHSA-aaaa"],
])("GET advisories?%s pages through %p", async (query, ids) => {
  expect(await listed(query)).toBe(ids);
});

test("GET advisories/{id} takes a unique start, and refuses what it should", async () => {
  const advisory = await (await get("/ghsa-a")).json();
  expect(Value.Check(AdvisoryDetailSchema, advisory)).toBe(true);
  expect(advisory).toMatchObject({ id: "GHSA-aaaa", kev: true, kev_entries: [{ cve: "CVE-2025-1000" }] });
  const refused = await Promise.all([get("/GHSA"), get("/nothing"), get("", "wrong")]);
  expect(refused.map(({ status }) => status)).toEqual([404, 404, 401]);
  expect(await (await get("?kev=maybe")).text()).toContain("Expected one of true, false");
});

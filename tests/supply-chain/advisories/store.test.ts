import { expect, test } from "bun:test";
import type { Store } from "../../../db/mod.ts";
import {
  advisoriesAffecting,
  advisoriesRevision,
  advisoryGroup,
  checkPackage,
  importAdvisoryBytes,
  importRecords,
  packageRevision,
  readAdvisory,
} from "../../../src/supply-chain/advisories/mod.ts";
import { catalogue, covering, download, record, scores, useStores } from "./fixtures.ts";

const newStore = useStores();
const LATER = "2025-01-01T00:00:00.5Z";
const WIDGET = { ecosystem: "npm", name: "widget", version: "1.0.0" };

async function linkedStore(): Promise<Store> {
  const store = newStore();
  await importRecords(store, [
    record("GHSA-aaaa", { aliases: ["CVE-2025-1000"], affected: [covering("a")], summary: "Overflow" }),
    record("TEST-2", { aliases: ["cve-2025-1000"], affected: [covering("b")], database_specific: { severity: "LOW" } }),
    record("TEST-3", { aliases: ["TEST-2"], affected: [covering("c")], database_specific: { severity: "HIGH" } }),
    record("TEST-4", { related: ["CVE-2025-1000"], upstream: ["TEST-2"], affected: [covering("d")] }),
  ]);
  return store;
}

async function changedBy(store: Store, work: () => Promise<unknown>): Promise<string> {
  const before = advisoriesRevision(store);
  await work();
  return [..."abcd"].filter((name) => packageRevision(store, { ecosystem: "npm", name }) > before).join("");
}

test("aliases join both ways and through a CVE with no record; related and upstream do not", async () => {
  const store = await linkedStore();
  for (const id of ["ghsa-AAAA", "TEST-3", "CVE-2025-1000"]) {
    expect(advisoryGroup(store, id)).toEqual({
      ids: ["GHSA-aaaa", "TEST-2", "TEST-3"],
      cves: ["CVE-2025-1000"],
      summary: "Overflow",
      severity: "HIGH",
      cvss: null,
      malicious: false,
      kev: null,
      epss: null,
      published: null,
      modified: "2025-01-01T00:00:00.000Z",
      withdrawn: false,
    });
  }
  expect(advisoryGroup(store, "TEST-4")?.ids).toEqual(["TEST-4"]);
  expect(advisoryGroup(store, "TEST-5")).toBeUndefined();
});

test("KEV and EPSS change the packages of the whole group, and only when they say something new", async () => {
  const store = await linkedStore();
  const kev = (): Promise<unknown> => importRecords(store, [catalogue(["CVE-2025-1000"])]);
  const epss = (day: string, values: string) => () =>
    importAdvisoryBytes(store, download(scores(day, `CVE-2025-1000,${values}`)));
  expect(await changedBy(store, kev)).toBe("abc");
  expect(await changedBy(store, kev)).toBe("");
  expect(await changedBy(store, epss("2025-03-02", "0.4,0.9"))).toBe("abc");
  expect(await changedBy(store, epss("2025-03-03", "0.4,0.8"))).toBe("");
  expect(await changedBy(store, epss("2025-03-01", "0.1,0.2"))).toBe("");
  expect(advisoryGroup(store, "TEST-3")).toMatchObject({ kev: true, epss: 0.4 });
  expect(advisoryGroup(store, "TEST-4")).toMatchObject({ kev: false, epss: null });
});

test("a record that leaves its group and drops its package changes all that it left", async () => {
  const store = await linkedStore();
  expect(await changedBy(store, () => importRecords(store, [record("TEST-2", { modified: LATER })]))).toBe("abc");
  expect(advisoriesAffecting(store, { ecosystem: "npm", name: "b" })).toEqual([]);
  expect(advisoryGroup(store, "GHSA-aaaa")?.ids).toEqual(["GHSA-aaaa"]);
});

test("a withdrawal holds, even with the same modified, and no longer rates its group", async () => {
  const store = await linkedStore();
  const fields = { aliases: ["TEST-2"], affected: [covering("c")], database_specific: { severity: "HIGH" } };
  const withdraw = (): Promise<unknown> => importRecords(store, [record("TEST-3", { ...fields, withdrawn: LATER })]);
  expect(await changedBy(store, withdraw)).toBe("abc");
  expect((await importRecords(store, [record("TEST-3", fields)])).records.older).toBe(1);
  expect(advisoriesAffecting(store, { ecosystem: "npm", name: "c" })).toMatchObject([{ withdrawn: true }]);
  expect(advisoryGroup(store, "TEST-3")).toMatchObject({ severity: "LOW", withdrawn: false });
});

test("an older record never overwrites a newer", async () => {
  const store = newStore();
  const newer = record("TEST-1", { modified: LATER, affected: [covering("widget", "introduced 0, fixed 2.0.0")] });
  const { records } = await importRecords(store, [newer, record("TEST-1"), newer]);
  expect(records).toEqual({ added: 1, updated: 0, unchanged: 1, older: 1 });
  expect(advisoriesAffecting(store, WIDGET)).toEqual([
    { advisory: "TEST-1", certain: true, withdrawn: false, fixed: "2.0.0" },
  ]);
});

test("a newer KEV catalogue removes an entry, and an excerpt does not", async () => {
  const store = newStore();
  const cves = Array.from({ length: 40 }, (_, index) => `CVE-2025-${1000 + index}`);
  await importRecords(store, [catalogue(cves), record("TEST-1", { aliases: ["CVE-2025-1000"] })]);
  await importRecords(store, [catalogue(cves.slice(30), "2025-03-01")]);
  expect(advisoryGroup(store, "TEST-1")?.kev).toBe(true);
  expect((await importRecords(store, [catalogue(cves.slice(1), "2025-04-01")])).kev.removed).toBe(1);
  expect(advisoryGroup(store, "TEST-1")?.kev).toBe(false);
});

test.each([
  ["PyPI", "Zope.Interface", "pypi", "zope-interface"],
  ["Go", "example.com/Some/Module", "golang", "example.com/some/MODULE"],
  ["Maven", "org.example:core", "maven", "org.example:core"],
  ["NuGet", "Example.Json", "nuget", "example.json"],
  ["RubyGems", "rack", "gem", "rack"],
  ["Packagist", "Example/Kit", "composer", "example/kit"],
  ["Alpine:v3.20", "musl", "apk", "alpine/musl"],
])("%s's %s is found as %s's %s", async (theirs, spelled, ecosystem, name) => {
  const store = newStore();
  await importRecords(store, [record("TEST-1", { affected: [covering(spelled, "introduced 0", theirs)] })]);
  expect(advisoriesAffecting(store, { ecosystem, name, version: "1.0.0" })).toMatchObject([{ certain: true }]);
  for (const typed of [`${name}@1.0.0`, `${theirs.split(":")[0]}:${spelled}@1.0.0`]) {
    expect(checkPackage(store, typed).matches).toMatchObject([{ ecosystem, certain: true }]);
  }
});

test("a check reads the forms that people type, and tells nothing found from nothing checked", async () => {
  const store = newStore();
  await importRecords(store, [record("TEST-1", { affected: [covering("@acme/ui", "introduced 0, fixed 2.0.0")] })]);
  for (const typed of [
    "@acme/ui@1.0.0",
    "NPM:@acme/ui@v1.0.0",
    "pkg:npm/%40acme/ui@1.0.0",
    "pkgver:npm:@acme/ui@1.0.0",
  ]) {
    expect(checkPackage(store, typed).matches).toMatchObject([{ certain: true, fixed: "2.0.0" }]);
  }
  expect(checkPackage(store, "@acme/ui").matches).toMatchObject([{ certain: false }]);
  expect(checkPackage(store, "@acme/ui@2.0.0").matches).toEqual([]);
  expect(() => checkPackage(store, "flask==1.0")).toThrow("no advisories for pypi");
  expect(() => checkPackage(store, "flask>=1.0")).toThrow("expected NAME@VERSION");
});

test("text is redacted and bounded, and only web links are kept", async () => {
  const store = newStore();
  const token = `ghp_${"a1B2c3".repeat(6)}`;
  const references = ["javascript:alert(1)", "https://example.com/a"].map((url) => ({ url }));
  await importRecords(store, [record("TEST-1", { details: `Use ${token} ${"x".repeat(1e6)}`, references })]);
  const advisory = readAdvisory(store, "test_1");
  expect([advisory.summary?.length, advisory.details?.length]).toEqual([300, 4000]);
  expect(JSON.stringify(advisory)).not.toContain(token);
  expect(advisory.references).toEqual(["https://example.com/a"]);
});

test("a record's lists say when they were cut, and not otherwise", async () => {
  const store = newStore();
  const withLists = (id: string, extra: number): object =>
    record(id, {
      affected: Array.from({ length: 20 + extra }, (_, n) => covering(`widget-${n}`)),
      references: Array.from({ length: 10 + extra }, (_, n) => ({ url: `https://example.com/${n}` })),
      related: Array.from({ length: 50 + extra }, (_, n) => `OTHER-${n}`),
    });
  await importRecords(store, [withLists("TEST-1", 0), withLists("TEST-2", 1)]);
  const flags = (id: string): string[] =>
    Object.keys(readAdvisory(store, id)).filter((key) => key.endsWith("_truncated"));
  expect(flags("TEST-1")).toEqual([]);
  expect(flags("TEST-2")).toEqual(["packages_truncated", "related_truncated", "references_truncated"]);
});

import { expect, test } from "bun:test";
import * as fc from "fast-check";
import { matchVersion, type VersionMatch } from "../../../src/supply-chain/advisories/match-version.ts";
import { parseOsv } from "../../../src/supply-chain/advisories/parse-osv.ts";
import { VERSION_ORDERS } from "../../../src/supply-chain/advisories/versions/ecosystems.ts";
import { SEMVER } from "../../../src/supply-chain/advisories/versions/semver.ts";
import { covering, record } from "./fixtures.ts";

function verdict(version: string | undefined, ...affected: object[]): VersionMatch | undefined {
  const [named] = parseOsv(record("TEST-1", { affected })).record.packages;
  if (!named) throw new Error("The record names no package");
  return matchVersion(named.affected, named.ecosystem, version);
}

test.each([
  ["npm", "0.9.0 1.0.0-2 1.0.0-10 1.0.0-a 1.0.0-a.1 1.0.0-a.b 1.0.0-rc.1 1.0=1.0.0=1.0.0+b7 1.2.0 1.10.0"],
  ["golang", "v0.0.0-20190101000000-abcdef 0.0.0-20200101000000-012345 v0.1.0=0.1.0 v2.0.0+incompatible=2.0.0"],
  ["pypi", "1.0.dev1 1.0a1 1.0b2 1.0rc1=1.0c1 1.0=1.0.0 1.0+cpu 1.0.post1 1.10 2024.1 1!0.1"],
  ["nuget", "1.0.0-alpha=1.0.0-ALPHA 1.0.0-Beta 1.0=1.0.0.0 1.0.0.1 1.0.1"],
  ["gem", "0.9 1.0.a 1.0.0.beta2=1.0.beta.2 1.0.0.beta10 1.0.0-1 1.0.0.rc1 1=1.0.0 1.0.0.1 1.10"],
  [
    "maven",
    "1-a1=1.0-alpha-1 1-beta9 1.0-M1 1-cr1=1.0.0.RC1 1-SNAPSHOT 1=1.0.Final=1.0.0.RELEASE 1-sp1 1-jre 1-1 1.0.1 1.10",
  ],
  ["composer", "1.0.0-dev 1.0.0-alpha2=1.0-a2 1.0.0-beta1 1.0.0-RC1 v1.0.0=1.0 1.0.0-p1 1.0.0-patch2 1.0.1"],
  ["deb", "1.0~rc1-1 1.0=0:1.0-0 1.0-1~bpo1 1.0-1 1.0-1+deb12u2 1.0-1+deb12u10 1.0a-1 1.0+dfsg-1 1.10-1 1:0.1-1"],
  ["apk", "1.1_alpha1-r0 1.1_rc2-r0 1.1=1.1-r0 1.1-r2 1.1-r10 1.1_p1-r0 1.1a-r0 1.1.0-r0 1.10-r0"],
])("%s sorts its versions in its own way", (ecosystem, ascending) => {
  const order = VERSION_ORDERS.get(ecosystem);
  const ranked = ascending.split(" ").flatMap((same, rank) => same.split("=").map((version) => ({ version, rank })));
  for (const a of ranked) {
    expect(order?.isValid(a.version), a.version).toBe(true);
    for (const b of ranked) {
      const sign = Math.sign(order?.compare(a.version, b.version) ?? Number.NaN) + 0;
      expect(sign, `${a.version} and ${b.version}`).toBe(Math.sign(a.rank - b.rank));
    }
  }
});

test("semver precedence agrees with Bun's", () => {
  const pre = fc.array(fc.constantFrom("0", "2", "11", "alpha", "beta", "rc"), { maxLength: 3 });
  const version = fc
    .tuple(fc.nat(1), fc.constantFrom(2, 10), pre)
    .map(([major, minor, parts]) => `${major}.${minor}.0${parts.length > 0 ? `-${parts.join(".")}` : ""}`);
  const agrees = fc.property(version, version, (a, b) => Math.sign(SEMVER.compare(a, b)) === Bun.semver.order(a, b));
  fc.assert(agrees, { seed: 6, numRuns: 1000 });
});

test.each([
  ["introduced 0, fixed 1.0.0", "0.0.0-a 1.0.0-rc.1", "1.0.0"],
  ["introduced 1.0.0, last_affected 1.2.0", "1.0.0 1.2.0", "1.0.0-rc.1 1.2.1"],
  ["introduced 2.0.0, fixed 2.0.6, introduced 0, fixed 1.26.17", "1.0.0 2.0.5", "1.26.17 2.0.6"],
  ["introduced 2.0.0, fixed 3.0.0, introduced 1.0.0, fixed 2.0.0", "1.0.0 2.0.0 2.5.0", "3.0.0"],
  ["fixed 1.0.0, introduced 1.0.0, introduced 5.0.0", "5.0.0", "1.0.0 2.0.0"],
  ["last_affected 1.0.0, introduced 1.0.0", "1.0.0", "0.9.0 1.0.1"],
  ["introduced 1.0.0, limit 2.0.0, limit 3.0.0", "2.5.0", "3.0.0"],
  ["introduced 1.0.0, limit 2.0.0, limit *", "9.0.0", "0.1.0"],
])("%s covers %s and not %s", (events, inside, outside) => {
  for (const version of inside.split(" ")) expect(verdict(version, covering("a", events))?.certain, version).toBe(true);
  for (const version of outside.split(" ")) expect(verdict(version, covering("a", events)), version).toBeUndefined();
});

test("any entry counts, and the fix is that of the version's own span", () => {
  const entries = [covering("a", "introduced 2.0.0, fixed 2.1.0"), covering("a", "introduced 0, fixed 1.5.0")];
  expect(verdict("1.0.0", ...entries)).toEqual({ certain: true, fixed: "1.5.0" });
  expect(verdict("2.0.0", ...entries)).toEqual({ certain: true, fixed: "2.1.0" });
});

test("a listed version counts in any spelling, and commits never do", () => {
  const ranges = [{ type: "GIT", events: [{ introduced: "0" }] }];
  const listed = { package: { ecosystem: "PyPI", name: "a" }, versions: ["1.10"], ranges };
  expect(verdict("1.10.0", listed)).toEqual({ certain: true });
  expect(verdict("1.1", listed)).toBeUndefined();
});

test("what cannot be ordered is a possible match", () => {
  const range = "introduced 1.0.0, fixed 1.1.0";
  for (const version of [undefined, "latest", "^2.0.0", "1"]) {
    expect(verdict(version, covering("a", range))).toEqual({ certain: false });
  }
  expect(verdict("3.0.0", covering("a", "introduced 1.0.0, fixed soon"))).toEqual({ certain: false });
  expect(verdict("3.0.0", covering("a", range, "CRAN"))).toEqual({ certain: false });
  expect(verdict("3.0.0", { package: { ecosystem: "CRAN", name: "a" }, versions: ["1.0"] })).toBeUndefined();
});

test("a distribution's package is certain only if all its releases agree", () => {
  const entries = [
    covering("curl", "introduced 0, fixed 7.0-1+deb11u2", "Debian:11"),
    covering("curl", "introduced 0, fixed 8.0-1", "Debian:12"),
  ];
  const certainties = ["7.0-1", "7.0-1+deb11u2", "8.0-1"].map((version) => verdict(version, ...entries)?.certain);
  expect(certainties).toEqual([true, false, undefined]);
});

test("a rating comes from CVSS 3 or 4, then a word, then CVSS 2, and is never guessed", () => {
  const rate = (score: string, database_specific = {}, id = "TEST-1"): unknown[] => {
    const { severity, cvss } = parseOsv(record(id, { severity: [{ score }], database_specific })).record;
    return [severity, cvss];
  };
  const v4 = "CVSS:4.0/AV:N/AC:L/AT:N/PR:N/UI:N/VC:H/VI:H/VA:H/SC:N/SI:N/SA:N";
  expect(rate("CVSS:3.0/AV:N/AC:L/PR:N/UI:N/S:U/C:N/I:N/A:H", { severity: "LOW" })).toEqual(["HIGH", 7.5]);
  expect(rate(v4, { severity: "MODERATE" })).toEqual(["CRITICAL", 9.3]);
  expect(rate(v4.replace("/VC:H", ""), { severity: "MODERATE" })).toEqual(["MEDIUM", null]);
  expect(rate(v4.replace("/VC:H", ""))).toEqual([null, null]);
  const both = [{ score: "CVSS:3.1/AV:N/AC:L/PR:N/UI:N/S:U/C:N/I:N/A:H" }, { score: v4 }];
  expect(parseOsv(record("TEST-1", { severity: both })).record.cvss).toBe(9.3);
  expect(rate("AV:N/AC:L/Au:N/C:C/I:C/A:C")).toEqual(["HIGH", 10]);
  expect(rate("", {}, "MAL-2025-1")).toEqual(["CRITICAL", null]);
  expect(rate("", { cwe_ids: ["CWE-506"] })).toEqual(["CRITICAL", null]);
});

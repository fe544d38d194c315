import { beforeAll, describe, expect, test } from "bun:test";
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import type { Store } from "../../../db/mod.ts";
import {
  advisoriesAffecting,
  advisoryGroup,
  checkPackage,
  importAdvisories,
} from "../../../src/supply-chain/advisories/mod.ts";
import { useStores } from "./fixtures.ts";

const DATA = join(import.meta.dir, "../../../../shared/data/supply-chain");
const newStore = useStores();
if (!existsSync(DATA)) console.warn("Skipping the real advisories: ../shared/data/supply-chain is absent");

describe.skipIf(!existsSync(DATA))("real advisories", () => {
  let store: Store;
  const hits = (ecosystem: string, name: string, version: string): string[] =>
    advisoriesAffecting(store, { ecosystem, name, version }).map(({ advisory }) => advisory);

  beforeAll(async () => {
    store = newStore();
    const result = await importAdvisories(store, [join(DATA, "osv"), join(DATA, "kev"), join(DATA, "epss")]);
    expect(result).toMatchObject({ records: { added: 33 }, kev: { added: 20 }, epss: { added: 5 }, failed: 0 });
  });

  test("each version of expected-matches.csv has just its expected hits", () => {
    const rows = readFileSync(join(DATA, "expected-matches.csv"), "utf8").trim().split(/\r?\n/).slice(1);
    expect(rows).toHaveLength(47);
    const expected = new Set(rows.map((row) => row.slice(row.indexOf(",") + 1)));
    const found = [...expected].flatMap((row) => {
      const [spelled = "", name = "", version] = row.split(",");
      return advisoriesAffecting(store, { ecosystem: spelled.toLowerCase(), name, version })
        .filter(({ certain }) => certain)
        .map(({ advisory, withdrawn }) => [spelled, name, version, advisory, withdrawn].join());
    });
    expect(new Set(found)).toEqual(expected);
  });

  test("unsorted events after a GIT range", () => {
    expect(hits("pypi", "urllib3", "2.0.5")).toContain("PYSEC-2023-192");
    expect(hits("pypi", "urllib3", "2.0.6")).not.toContain("PYSEC-2023-192");
  });

  test("two records of one vulnerability are one match", () => {
    const groups = checkPackage(store, "urllib3==2.0.5").matches.filter(({ ids }) => ids.includes("PYSEC-2023-192"));
    expect(groups).toMatchObject([{ ids: ["GHSA-v845-jxx5-vc9f", "PYSEC-2023-192"], fixed: "2.0.6" }]);
  });

  test("a withdrawn record is a hit that says so, and no match", () => {
    expect(hits("pypi", "redis", "3.5.3")).toContain("PYSEC-2023-73");
    expect(checkPackage(store, "redis==3.5.3").matches.flatMap(({ ids }) => ids)).not.toContain("PYSEC-2023-73");
  });

  test("last_affected includes its version", () => {
    expect(["2.88.2", "2.88.3"].map((at) => hits("npm", "request", at))).toEqual([["GHSA-p8p7-x288-28g6"], []]);
  });

  test("a package that is listed three times hits once in each range", () => {
    const versions = ["5.7.1", "5.7.2", "6.3.0", "6.3.1", "7.5.1", "7.5.2"];
    expect(versions.map((version) => hits("npm", "semver", version).length)).toEqual([1, 0, 1, 0, 1, 0]);
  });

  test("an empty severity falls back on the database's word", () => {
    const { database_specific } = JSON.parse(readFileSync(join(DATA, "osv/npm/GHSA-xvch-5gv4-984h.json"), "utf8"));
    const severity = database_specific.severity.replace("MODERATE", "MEDIUM");
    expect(advisoryGroup(store, "GHSA-xvch-5gv4-984h")).toMatchObject({ severity, cvss: null });
  });

  test("KEV joins through an alias and not through related", () => {
    expect(["GHSA-jpcq-cgw6-v4j6", "PYSEC-2023-175"].map((id) => advisoryGroup(store, id)?.kev)).toEqual([true, false]);
  });

  test("malware: one version, an open range, and every version but withdrawn", () => {
    expect(["5.6.0", "5.6.1", "5.6.2"].map((at) => hits("npm", "chalk", at).length)).toEqual([0, 1, 0]);
    expect(["1.0.15", "1.0.16", "9.0.0"].map((at) => hits("npm", "postmark-mcp", at).length)).toEqual([0, 1, 1]);
    expect(advisoryGroup(store, "MAL-2025-46969")).toMatchObject({ severity: "CRITICAL", malicious: true });
    expect(advisoriesAffecting(store, { ecosystem: "npm", name: "@amber-team/tsconfig", version: "0.0.1" })).toEqual([
      { advisory: "MAL-2025-7076", certain: true, withdrawn: true },
    ]);
  });
});

import { expect, test } from "bun:test";
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import * as fc from "fast-check";
import { ENTITY_TYPES, RELATIONSHIPS } from "../../src/contracts/mod.ts";
import { entityId, parseId } from "../../src/ontology/mod.ts";

function idOrErrorCode(text) {
  try {
    return parseId(text).id;
  } catch (error) {
    return error.code;
  }
}

test.each([
  ["pkg:PyPI:Foo_Bar.baz", "pkg:pypi:foo-bar-baz"],
  ["pkgver:python:Foo_Bar@1.0-RC1", "pkgver:pypi:foo-bar@1.0rc1"],
  ["pkgver:npm:@Scope/JSONStream@v1.2.3-beta.1+x", "pkgver:npm:@Scope/JSONStream@1.2.3-beta.1+x"],
  ["pkg:npm/%40scope/name@1.0.0?arch=x#lib", "pkgver:npm:@scope/name@1.0.0"],
  ["pkg:npm/@scope/name", "pkg:npm:@scope/name"],
  ["pkg:npm/JSONStream@1.0.0", "pkgver:npm:JSONStream@1.0.0"],
  ["pkg:maven/org.example/lib@2.0.Final", "pkgver:maven:org.example:lib@2.0.Final"],
  ["pkgver:go:example.com/Mod@v1.2.3", "pkgver:golang:example.com/Mod@v1.2.3"],
  ["vulnerability:NVD:cve-2026-0001", "vulnerability:nvd:CVE-2026-0001"],
  ["advisory:osv:ghsa-aaaa-bbbb", "advisory:osv:GHSA-AAAA-BBBB"],
  ["artifact:npm:sha256:ABCDEF01", "artifact:npm:abcdef01"],
  ["finding:svc:ocf-00000000000000ab", "finding:svc:OCF-00000000000000AB"],
  ["case:svc:Key:with:colons", "case:svc:Key:with:colons"],
  ...[
    "left-pad",
    "pkg:npm",
    "pkg::x",
    "pkg:npm:",
    "thing:a:b",
    "package:npm:x",
    "asset:a b:c",
    "asset:a:b\nc",
    "asset:a:\u202e",
    "pkg:npm:x@1.0.0",
    `asset:a:${"x".repeat(512)}`,
  ].map((id) => [id, "invalid_id"]),
  ...["x", "x@", "@1.0.0", "@scope/x", "x@latest", "x@^1.0.0", "x@1 .0.0", "x@1.0.0@2.0.0"].map((key) => [
    `pkgver:npm:${key}`,
    "invalid_package_version",
  ]),
  ["pkgver:pypi:x@one", "invalid_package_version"],
])("%j is %s", (text, expected) => expect(idOrErrorCode(text)).toBe(expected));

test("there are 39 types, each with IDs and with some relationship", () => {
  expect(new Set(ENTITY_TYPES).size).toBe(39);
  const joined = Object.values(RELATIONSHIPS).flatMap(({ from, to }) => [...from, ...to]);
  for (const type of ENTITY_TYPES) {
    expect(parseId(entityId(type, "npm", type === "package_version" ? "x@1.0.0" : "x")).type).toBe(type);
    expect(joined).toContain(type);
  }
});

test("normalising twice changes nothing, and any text gives an ID or an error", async () => {
  const piece = fc.constantFrom(..."a B 1 1.0.0 v . _ - @ / : %40 sha256: ß İ".split(" "), " ");
  const kind = fc.constantFrom(
    "pkg:pypi:",
    "PKG:npm:",
    "pkgver:pypi:",
    "pkgver:npm:",
    "pkgver:maven:",
    "pkg:maven:",
    "pkg:npm/",
    "artifact:x:",
    "advisory:x:",
    "asset:",
  );
  await fc.assert(
    fc.property(kind, fc.array(piece, { maxLength: 7 }), (start, pieces) => {
      const once = idOrErrorCode(start + pieces.join(""));
      expect(once.includes(":") ? idOrErrorCode(once) : once).toBe(once);
      expect(once).toMatch(/:|^invalid_(?:id|package_version)$/);
    }),
    { seed: 4, numRuns: 5000 },
  );
});

test("every spelling that PEP 503 equates has one ID", async () => {
  const word = fc.stringMatching(/^[a-z0-9]{1,5}$/);
  const joint = fc.stringMatching(/^[-_.]{1,3}$/);
  await fc.assert(
    fc.property(word, fc.array(fc.tuple(joint, word)), (first, rest) => {
      const spelled = (first + rest.flat().join("")).toUpperCase();
      expect(parseId(`pkg:pypi:${spelled}`).id).toBe(`pkg:pypi:${[first, ...rest.map(([, name]) => name)].join("-")}`);
    }),
    { seed: 5 },
  );
});

const PURLS = join(import.meta.dir, "../../../shared/data/supply-chain/purl");

test.skipIf(!existsSync(PURLS))("a package URL and its canonical form have one ID (needs ../shared/data)", () => {
  const cases = ["npm", "pypi", "maven", "cargo", "gem", "nuget"].flatMap(
    (type) => JSON.parse(readFileSync(join(PURLS, `${type}-test.json`), "utf8")).tests,
  );
  const pairs = cases.filter(
    (item) => typeof item.input === "string" && typeof item.expected_output === "string" && !item.expected_failure,
  );
  expect(pairs.length).toBeGreaterThan(20);
  for (const { input, expected_output } of pairs)
    expect([input, parseId(input).id]).toEqual([input, parseId(expected_output).id]);
});

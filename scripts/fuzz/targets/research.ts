import { zipChunks } from "../../../bench/zip-writer.ts";
import { parseJson, SecopsError } from "../../../src/base/mod.ts";
import { createJsonStream, WHOLE } from "../../../src/base/parsing/mod.ts";
import {
  cvssScore,
  importAdvisoryBytes,
  matchVersion,
  VERSION_ORDERS,
} from "../../../src/supply-chain/advisories/mod.ts";
import { findChanges, wantsMovedRecords, wantsNewRecords } from "../../../src/supply-chain/feeds/mod.ts";
import { findCheckout } from "../../../src/supply-chain/inventory/mod.ts";
import { readManifest } from "../../../src/supply-chain/manifests/mod.ts";
import { parsePackument, parsePypiProject } from "../../../src/supply-chain/releases/mod.ts";
import { SAMPLES } from "../../../tests/supply-chain/manifests/samples.ts";
import { json, lines, save, type Target, type Targets, textTarget } from "../target.ts";
import { openEmptyStore } from "./store.ts";

const time = "2026-03-01T10:00:00Z";
const CVSS_4 = "CVSS:4.0/AV:N/AC:L/AT:N/PR:N/UI:N/VC:H/VI:H/VA:H/SC:N/SI:N/SA:N/E:P";
const CVSS = "CVSS:3.1/AV:N/AC:L/PR:N/UI:N/S:U/C:H/I:H/A:H";
const OSV = {
  id: "GHSA-aaaa-bbbb-cccc",
  modified: time,
  aliases: ["CVE-2026-1234"],
  summary: "A flaw",
  details: "# Impact\nSee https://example.com/a",
  severity: [{ type: "CVSS_V3", score: CVSS }],
  references: [{ type: "WEB", url: "https://example.com/a" }],
  database_specific: { severity: "HIGH", cwe_ids: ["CWE-506"] },
  affected: [
    {
      package: { ecosystem: "PyPI", name: "a_b", purl: "pkg:pypi/a-b" },
      versions: ["1.0"],
      ranges: [{ type: "ECOSYSTEM", events: [{ introduced: "0" }, { fixed: "1.2" }] }],
    },
  ],
};
const KEV = { dateReleased: time, count: 1, vulnerabilities: [{ cveID: "CVE-2026-1234", dateAdded: "2026-01-20" }] };
const EPSS = `#model_version:v1,score_date:${time}\ncve,epss,percentile\nCVE-2026-1234,0.5,"0.9"\n`;
const ENTRIES = [true, false].map((stored) => ({
  name: `${stored}.json`,
  text: json({ id: "A-1", modified: time }),
  stored,
}));
const manifest = { _npmUser: { name: "a" }, scripts: { postinstall: "node a" }, dependencies: { b: "1" } };
const PACKUMENT = {
  time: { "1.0.0": time, "0.9.0": time },
  maintainers: [{ name: "a" }],
  versions: { "1.0.0": { ...manifest, dist: { shasum: "ab".repeat(20), integrity: "sha512-YWI=", unpackedSize: 9 } } },
};
const file = { filename: "a-1.0.tar.gz", packagetype: "sdist", upload_time_iso_8601: time, digests: { sha256: "ab" } };
const PROJECT = {
  info: { version: "1.0", requires_dist: ["b>=1; extra == 'c'"] },
  releases: { "1.0": [file] },
  urls: [file],
};

function feed(...seeds: Target["seeds"]): Target {
  async function call(bytes: Buffer, folder: string): Promise<string> {
    using store = openEmptyStore(folder);
    return json(await importAdvisoryBytes(store, { name: "feed", bytes }));
  }
  return { seeds, call, expectedError: SecopsError };
}

function matchInEveryEcosystem(version: string): void {
  for (const ecosystem of VERSION_ORDERS.keys()) {
    const range = { type: "ECOSYSTEM" as const, events: [["introduced", "1.0"] as ["introduced", string]] };
    matchVersion([{ versions: ["1.0.0"], ranges: [range] }], ecosystem, version);
  }
}

function parseInPieces(text: string): void {
  const stream = createJsonStream(WHOLE);
  for (let at = 0; at < text.length; at += 7) stream.write(text.slice(at, at + 7));
  stream.end();
}

const MANIFESTS = Object.entries(SAMPLES).map(([name, [file, text]]): [string, Target] => [
  `manifest-${name.toLowerCase().replace(/\W+/g, "-")}`,
  { seeds: [text], call: (input, folder) => readManifest(save(folder, file, input)), expectedError: SecopsError },
]);

export const RESEARCH: Targets = {
  ...Object.fromEntries(MANIFESTS),
  "json-stream": textTarget([json(PACKUMENT), lines(OSV, OSV)], parseInPieces, SecopsError),
  "go-sum-beside-go-mod": {
    seeds: ["example.com/a v1.0.0 h1:YWI=\nexample.com/b v1.0.0/go.mod h1:YWI=\n"],
    call: (input, folder) =>
      save(folder, "go.sum", input) && readManifest(save(folder, "go.mod", "module a\ngo 1.16\n")),
    expectedError: SecopsError,
  },
  "git-config": {
    seeds: [
      '[remote "origin"]\n\turl = https://me:fake@example.com:8443/a/b.git/\n',
      '[remote "b"]\nurl=git@example.com:a/b',
    ],
    call: (input, folder) => save(folder, ".git/config", input) && findCheckout(folder),
  },
  osv: feed(json(OSV), lines(OSV, OSV)),
  kev: feed(json(KEV)),
  epss: feed(EPSS),
  archives: feed(
    ...[false, true].map((zip64) => Buffer.concat([...zipChunks(ENTRIES, { zip64 })])),
    Bun.gzipSync(EPSS),
  ),
  cvss: textTarget([CVSS, "AV:N/AC:L/Au:N/C:P/I:P/A:C", CVSS_4], cvssScore),
  versions: textTarget(
    ["1.2.3-rc.1+b", "1!2.0.post1.dev2", "1:2.3~a-4+deb12u1", "1.2_p3-r4", "v1.0-SNAPSHOT", `4.1+${"a1".repeat(20)}`],
    matchInEveryEcosystem,
  ),
  "npm-reply": textTarget([json(PACKUMENT)], (text) => parsePackument(parseJson(text)), SecopsError),
  "pypi-reply": textTarget([json(PROJECT)], (text) => parsePypiProject(parseJson(text), "a"), SecopsError),
  "modified-ids": {
    seeds: [`${time},npm/MAL-2026-1\r\n${time},GHSA-aaaa-bbbb-cccc\n`],
    call(input, folder) {
      using store = openEmptyStore(folder);
      const at = { time: 0, id: "" };
      for (const isWanted of [wantsNewRecords(store, { at, owed: {} }), wantsMovedRecords(store)])
        findChanges([`${input}`], { at, isWanted, limit: 1 });
    },
  },
};

/** Large and hostile manifests, advisory files and registry responses, generated a piece at a time. */
import { createHash } from "node:crypto";

export interface LargeInput {
  kind: "manifest" | "advisories" | "npm" | "pypi";
  label: string;
  file: string;
  /** Whether it is within the limits. */
  isRead: boolean;
  text(): Iterable<string>;
}

/** The most that a manifest may have. */
const ENTRIES = 200_000;
const FULL = 60 * 2 ** 20;
const TIME = "2025-01-01T00:00:00Z";
const json = JSON.stringify;
const hash = (seed: unknown): string => createHash("sha512").update(String(seed)).digest("base64");
const shortHash = (seed: unknown): string => hash(seed).slice(0, 28);
const name = (index: number): string => `package-${String(index).padStart(6, "0")}`;
const needs = (index: number, count: number): string[] =>
  [1, 2, 3, 4, 5].map((step) => name((index + step * 7) % count));
const table = (names: string[]): object => Object.fromEntries(names.map((one) => [one, "1.0.0"]));
const tarball = (index: number): string => `https://registry.example.com/${name(index)}/-/${name(index)}-1.0.0.tgz`;

function* repeat(count: number, item: (index: number) => string, separator = ""): Generator<string> {
  for (let index = 0; index < count; index++) yield (index > 0 ? separator : "") + item(index);
}

function* join(...parts: (string | Iterable<string>)[]): Generator<string> {
  for (const part of parts) yield* typeof part === "string" ? [part] : part;
}

function fill(unit: string, size = FULL): Generator<string> {
  const block = unit.repeat(1000);
  return repeat(Math.floor(size / Buffer.byteLength(block)), () => block);
}

function npm(count: number, isTree: boolean): Iterable<string> {
  const entry = (at: number): string =>
    `"${isTree ? "" : "node_modules/"}${name(at)}":${json({ version: "1.0.0", resolved: tarball(at), integrity: shortHash(at), [isTree ? "requires" : "dependencies"]: table(needs(at, count)) })}`;
  const start = isTree ? '{"lockfileVersion": 1, "dependencies": {' : '{"lockfileVersion": 3, "packages": {';
  return join(start, repeat(count, entry, ",\n"), "}}");
}

function pnpm(count: number): Iterable<string> {
  return join(
    `lockfileVersion: '9.0'\nimporters:\n  .:\n    dependencies:\n      ${name(0)}:\n        version: 1.0.0\npackages:\n`,
    repeat(count, (at) => `  ${name(at)}@1.0.0:\n    resolution: {integrity: ${hash(at)}}\n\n`),
    "snapshots:\n",
    repeat(
      count,
      (at) =>
        `  ${name(at)}@1.0.0:\n    dependencies:\n${needs(at, count)
          .map((one) => `      ${one}: 1.0.0\n`)
          .join("")}`,
    ),
  );
}

function yarn(count: number, isBerry: boolean): Iterable<string> {
  const [colon, protocol] = isBerry ? [":", "npm:"] : ["", ""];
  const origin = (at: number): string =>
    isBerry ? `resolution: "${name(at)}@npm:1.0.0"` : `resolved "${tarball(at)}"`;
  const entry = (at: number): string =>
    `"${name(at)}@${protocol}^1.0.0":\n  version${colon} "1.0.0"\n  ${origin(at)}\n  checksum${colon} ${shortHash(at)}\n  dependencies:\n${needs(
      at,
      count,
    )
      .map((one) => `    ${one}${colon} "^1.0.0"\n`)
      .join("")}\n`;
  return join(isBerry ? "__metadata:\n  version: 8\n" : "# yarn lockfile v1\n", repeat(count, entry));
}

function bun(count: number): Iterable<string> {
  const entry = (at: number): string =>
    `"${name(at)}": ${json([`${name(at)}@1.0.0`, "", { dependencies: table(needs(at, count)) }, hash(at)])},\n`;
  return join(
    '{"lockfileVersion": 1, "workspaces": {"": {"dependencies": {"package-000000": "1"}}}, "packages": {',
    repeat(count, entry),
    "}}",
  );
}

function python(header: string, key: string): Iterable<string> {
  const wheels = (at: number): string =>
    `  { url = "${tarball(at)}", hash = "${hash(at)}", size = 1000 },\n`.repeat(100);
  const entry = (at: number): string =>
    `[[${key}]]\nname = "${name(at)}"\nversion = "1.0"\nsource = { registry = "https://example.com" }\nwheels = [\n${wheels(at)}]\n`;
  return join(header, repeat(3000, entry), "[metadata]\n");
}

function pythonPackages(isUv: boolean): Iterable<string> {
  const detail = (at: number): string =>
    isUv
      ? `source = { ${at === 0 ? 'editable = "."' : 'registry = "https://example.com"'} }\ndependencies = [\n${needs(
          at,
          ENTRIES,
        )
          .map((one) => `  { name = "${one}" },\n`)
          .join("")}]`
      : `groups = ["main"]\nfiles = [{file = "${name(at)}.whl", hash = "${hash(at)}"}]`;
  const entry = (at: number): string => `[[package]]\nname = "${name(at)}"\nversion = "1.0"\n${detail(at)}\n`;
  return join(repeat(ENTRIES, entry), "[metadata]\n");
}

function cargo(count: number): Iterable<string> {
  const source = "registry+https://github.com/rust-lang/crates.io-index";
  return repeat(
    count,
    (at) =>
      `[[package]]\nname = "${name(at)}"\nversion = "1.0.0"\nsource = "${source}"\ndependencies = ${json(needs(at, count))}\n`,
  );
}

function cycloneDx(count: number): Iterable<string> {
  const purl = (at: number): string => `pkg:npm/${name(at)}@1.0.0`;
  const library = (at: number): string =>
    json({ type: "library", name: name(at), "bom-ref": purl(at), purl: purl(at), description: hash(at) });
  const file = (at: number): string =>
    `,${json({ type: "file", name: `/usr/lib/${at}`, hashes: [{ content: hash(at) }] })}\n`;
  return join('{"bomFormat": "CycloneDX", "components": [', repeat(count, library, ",\n"), repeat(100_000, file), "]}");
}

function spdx(count: number): Iterable<string> {
  const item = (at: number): string =>
    json({
      SPDXID: `SPDXRef-${at}`,
      name: name(at),
      versionInfo: "1.0.0",
      externalRefs: [{ referenceType: "purl", referenceLocator: `pkg:npm/${name(at)}@1.0.0` }],
    });
  const edge = (at: number): string =>
    json({
      spdxElementId: `SPDXRef-${at % count}`,
      relationshipType: at < count ? "DEPENDS_ON" : "CONTAINS",
      relatedSpdxElement: `SPDXRef-${at + 1}`,
    });
  return join(
    '{"sbom": {"spdxVersion": "SPDX-2.3", "packages": [',
    repeat(count, item, ",\n"),
    '], "relationships": [',
    repeat(300_000, edge, ",\n"),
    "]}}",
  );
}

function osv(at: number, versions = 20): string {
  const affected = [
    {
      package: { ecosystem: "npm", name: name(at) },
      versions: Array.from({ length: versions }, (_, patch) => `1.0.${patch}`),
    },
  ];
  return json({ id: `TEST-${at}`, modified: TIME, details: "A flaw. ".repeat(150), affected });
}

function largestRecord(at: number): string {
  const versions = Array.from({ length: 49_000 }, (_, patch) => `1.0.${patch}-prerelease`);
  const affected = [1, 2, 3, 4, 5].map((index) => ({ package: { ecosystem: "npm", name: name(index) }, versions }));
  return json({ id: `TEST-${at}`, modified: TIME, affected });
}

function packument(count: number, manifest: (index: number) => object): Iterable<string> {
  const version = (at: number): string =>
    `"1.0.${at}": ${json({ _npmUser: { name: "ana" }, dist: { integrity: `sha512-${hash(at)}` }, ...manifest(at) })}`;
  return join(
    '{"versions": {',
    repeat(count, version, ","),
    '}, "time": {',
    repeat(count, (at) => `"1.0.${at}": "${TIME}"`, ","),
    "}}",
  );
}

function pypiProject(): Iterable<string> {
  const file = (at: number): object => ({
    filename: `a-${at}.whl`,
    packagetype: "bdist_wheel",
    upload_time_iso_8601: TIME,
    url: hash(at).repeat(6),
    digests: { sha256: createHash("sha256").update(`${at}`).digest("hex") },
  });
  const release = (at: number): string =>
    `"1.${at}": ${json(Array.from({ length: 40 }, (_, index) => file(at * 40 + index)))}`;
  return join('{"info": {"version": "1.0"}, "releases": {', repeat(4000, release, ","), "}}");
}

const EXPORTS = Object.fromEntries(
  Array.from({ length: 400 }, (_, at) => [
    `./${name(at)}`,
    { types: `./${name(at)}.d.ts`, default: `./${name(at)}.js` },
  ]),
);
const ALIASES = `a0: &a0 [x, x]\n${[...repeat(40, (at) => `a${at + 1}: &a${at + 1} [*a${at}, *a${at}]\n`)].join("")}? *a40\n: 1\n`;
const WORKFLOW = ".github/workflows/ci.yml";

type Row = [label: string, file: string, text: () => Iterable<string>];

const MANIFESTS_READ: Row[] = [
  ["npm 3, 200,000 packages", "package-lock.json", () => npm(ENTRIES, false)],
  ["npm 1, 200,000 packages", "package-lock.json", () => npm(ENTRIES, true)],
  ["pnpm, 200,000 packages", "pnpm-lock.yaml", () => pnpm(ENTRIES)],
  ["Yarn 1, 200,000 packages", "yarn.lock", () => yarn(ENTRIES, false)],
  ["Yarn Berry, 200,000 packages", "yarn.lock", () => yarn(ENTRIES, true)],
  ["Bun, 200,000 packages", "bun.lock", () => bun(ENTRIES)],
  ["uv, 200,000 packages", "uv.lock", () => pythonPackages(true)],
  ["Poetry, 200,000 packages", "poetry.lock", () => pythonPackages(false)],
  ["uv, 300,000 wheels", "uv.lock", () => python("", "package")],
  ["Poetry, 300,000 wheels", "poetry.lock", () => python("", "package")],
  ["pylock, 300,000 wheels", "pylock.toml", () => python('lock-version = "1.0"\n', "packages")],
  [
    "pip, 200,000 packages",
    "requirements.txt",
    () => repeat(ENTRIES, (at) => `${name(at)}==1.0${` \\\n --hash=${hash(at)}`.repeat(3)}\n`),
  ],
  ["Cargo, 200,000 crates", "Cargo.lock", () => cargo(ENTRIES)],
  [
    "go.mod, 50,000 modules",
    "go.mod",
    () =>
      join(
        "module a\n",
        repeat(50_000, (at) => `require example.com/${name(at)} v1.0.0 // ${"€".repeat(380)}\n`),
      ),
  ],
  [
    "go.sum, 50,000 modules",
    "go.sum",
    () => repeat(400_000, (at) => `example.com/${name(at >> 3)} v1.0.${at}${at % 8 ? "/go.mod" : ""} h1:${hash(at)}\n`),
  ],
  [
    "Bundler, 50,000 gems",
    "Gemfile.lock",
    () =>
      join(
        "GEM\n  specs:\n",
        repeat(50_000, (at) => `    ${name(at)} (1.0)\n${"      other (>= 1.0)\n".repeat(50)}`),
        "DEPENDENCIES\n",
      ),
  ],
  [
    "Composer, 50,000 packages",
    "composer.lock",
    () =>
      join(
        '{"packages": [',
        repeat(
          50_000,
          (at) => json({ name: `a/${name(at)}`, version: "v1.0.0", description: hash(at).repeat(12) }),
          ",\n",
        ),
        "]}",
      ),
  ],
  ["CycloneDX, 200,000 packages and 100,000 files", "bom.json", () => cycloneDx(ENTRIES)],
  ["SPDX, 200,000 packages and 300,000 relationships", "a.spdx.json", () => spdx(ENTRIES)],
  [
    "Workflow, 12,000 steps",
    WORKFLOW,
    () =>
      join(
        "jobs:\n  a:\n    steps:\n",
        repeat(12_000, (at) => `    - uses: a/${name(at)}@v1\n`),
      ),
  ],
  [
    "200,000 names and versions of 50 characters",
    "composer.lock",
    () =>
      join(
        '{"packages": [',
        repeat(ENTRIES, (at) => json({ name: `${"a-".repeat(10)}/${name(at)}`, version: `1.0.0-rc.${at}` }), ","),
        "]}",
      ),
  ],
  ["Workflow, nested aliases", WORKFLOW, () => [ALIASES]],
  ["Workflow, tiny tokens", WORKFLOW, () => join("a: [", fill("[],", 147_000), "]")],
];

const MANIFESTS_REFUSED: Row[] = [
  [
    "npm, 1,000,000 packages",
    "package-lock.json",
    () =>
      join(
        '{"packages": {',
        repeat(1e6, (at) => `"node_modules/${name(at)}":{"version":"1.0.0"}`, ","),
        "}}",
      ),
  ],
  ["JSON, tiny tokens", "bom.json", () => join('{"components": [', fill("{},"), "{}]}")],
  [
    "JSON, distinct keys",
    "bun.lock",
    () =>
      join(
        '{"workspaces": {',
        repeat(1e6, (at) => `"${at}x":{"dependencies":{"${at}y":1}}`, ","),
        "}}",
      ),
  ],
  ["JSON, deep nesting", "bom.json", () => join('{"a": ', fill("["))],
  ["JSON, one string", "bom.json", () => join('{"name": "', fill("\\n"), '"}')],
  [
    "JSON, long names",
    "bom.json",
    () =>
      join(
        '{"components": [',
        repeat(60, () => `{"name":"€${"a".repeat(1e6)}"},`),
        "{}]}",
      ),
  ],
  ["YAML, tiny tokens", "pnpm-lock.yaml", () => join("packages:\n", fill("- {}\n"))],
  [
    "YAML, distinct keys",
    "pnpm-lock.yaml",
    () =>
      join(
        "packages:\n",
        repeat(2e6, (at) => `  a${at}: {name: a}\n`),
      ),
  ],
  ["YAML, deep nesting", "pnpm-lock.yaml", () => join("a:\n", fill("   [\n", 350_000))],
  ["YAML, nested aliases", "pnpm-lock.yaml", () => [ALIASES]],
  ["TOML, tiny tables", "Cargo.lock", () => fill("[[package]]\n")],
  ["TOML, dotted keys", "uv.lock", () => repeat(50_000, (at) => `a${at}${".a".repeat(500)} = 1\n`)],
  ["TOML, a late error", "uv.lock", () => join(repeat(49_000, (at) => `[a${at}]\nb=1\n`).take(48_000), "=")],
  ["One line", "requirements.txt", () => fill("a")],
  ["Short lines", "requirements.txt", () => fill("a\n")],
  ["Yarn 1, tiny entries", "yarn.lock", () => join("a@1:\n  dependencies:\n", fill("    b 1\n"))],
  ["Workflow, deep nesting", WORKFLOW, () => fill("[", 140_000)],
  ["Workflow, stray commas", WORKFLOW, () => join("[", fill(",", 140_000), "]")],
  ["Workflow, stray brackets", WORKFLOW, () => fill("]", 140_000)],
];

const ADVISORIES_READ: Row[] = [
  [
    "An array of 40,000 records",
    "all.json",
    () =>
      join(
        "[",
        repeat(40_000, (at) => osv(at), ","),
        "]",
      ),
  ],
  [
    "The same, gzipped",
    "all.json.gz",
    () =>
      join(
        "[",
        repeat(40_000, (at) => osv(at), ","),
        "]",
      ),
  ],
  ["Records of 245,000 versions", "all.json", () => join("[", repeat(10, largestRecord, ","), "]")],
  ["The same, in a zip", "all.zip", () => repeat(10, largestRecord)],
  ["Lines of 100,000 versions", "all.jsonl", () => repeat(50, (at) => `${osv(at, 100_000)}\n`)],
];

const ADVISORIES_REFUSED: Row[] = [
  ["A record of tiny tokens", "a.json", () => join('{"affected": [', fill("{},"), "{}]}")],
  [
    "A record of distinct keys",
    "a.json",
    () =>
      join(
        '{"a": [',
        repeat(3e6, (at) => `{"a${at}":1}`, ","),
        "]}",
      ),
  ],
  ["Deep nesting", "a.json", () => fill("[")],
  ["One line of EPSS", "epss.csv", () => join("cve,epss\n", fill(","), "CVE-1")],
];

function toInputs(kind: LargeInput["kind"], isRead: boolean, rows: Row[]): LargeInput[] {
  return rows.map(([label, file, text]) => ({ kind, label, file, isRead, text }));
}

export const LARGE_INPUTS: LargeInput[] = [
  ...toInputs("manifest", true, MANIFESTS_READ),
  ...toInputs("manifest", false, MANIFESTS_REFUSED),
  ...toInputs("advisories", true, ADVISORIES_READ),
  ...toInputs("advisories", false, ADVISORIES_REFUSED),
  ...toInputs("npm", true, [
    ["3,500 versions with 400 exports", "npm.json", () => packument(3500, () => ({ exports: EXPORTS }))],
    [
      "20,000 versions with 200 dependencies",
      "npm.json",
      () => packument(20_000, (at) => ({ dependencies: table([...repeat(200, (index) => name(index + (at >> 4)))]) })),
    ],
  ]),
  ...toInputs("npm", false, [["300,000 versions", "npm.json", () => packument(300_000, () => ({}))]]),
  ...toInputs("pypi", true, [["4,000 releases with 40 files", "pypi.json", pypiProject]]),
];

import { expect, test } from "bun:test";
import { checkReleases, listCandidates } from "../../../src/supply-chain/mod.ts";
import { daysAgo, type MockFeeds, useMockFeeds } from "../feeds/mock.ts";
import { dependOn, packument, registryContext, SCRIPT, type Version } from "./registry.ts";

const newFeeds = useMockFeeds();
const shared = newFeeds();

const by = (name: string): object => ({ _npmUser: { name } });
const ATTESTED = { dist: { attestations: { provenance: {} } } };
const TRUSTED = { _npmUser: { name: "GitHub Actions", trustedPublisher: { id: "github" } } };
const OLD: Version = ["1.0.0", 60];

function listSignals({ store }: MockFeeds, name: string, ecosystem: "npm" | "pypi" = "npm"): string[] {
  return listCandidates(store, { package: { ecosystem, name } }).map(
    ({ version, severity, reasons }) => `${version} ${severity} ${reasons.map(({ code }) => code).join(" ")}`,
  );
}

async function checkVersions(feeds: MockFeeds, name: string, versions: Version[]): Promise<string[]> {
  feeds.files.set(`/npm/${name}`, packument(versions));
  expect((await checkReleases(registryContext(feeds), { names: [name] })).failures).toEqual([]);
  return listSignals(feeds, name);
}

const CASES: [string, Version[], string[]][] = [
  ["an ordinary release", [OLD, ["1.0.1", 1, { dependencies: { other: "1" }, scripts: { test: "x" } }]], []],
  ["a new script", [OLD, ["1.0.1", 1, SCRIPT]], ["1.0.1 MEDIUM new_install_script"]],
  [
    "a script that was there",
    [
      ["1.0.0", 60, SCRIPT],
      ["1.0.1", 1, SCRIPT],
    ],
    [],
  ],
  [
    "a changed script",
    [
      ["1.0.0", 60, { scripts: { postinstall: "make" } }],
      ["1.0.1", 1, SCRIPT],
    ],
    ["1.0.1 MEDIUM new_install_script"],
  ],
  [
    "a script that a mirror had hidden",
    [
      ["1.0.0", 60, { hasInstallScript: true }],
      ["1.0.1", 1, SCRIPT],
    ],
    [],
  ],
  ["a first release with a script", [["1.0.0", 1, SCRIPT]], []],
  [
    "a script brought in by a preview",
    [OLD, ["1.1.0-rc.1", 30, SCRIPT], ["1.1.0", 1, SCRIPT]],
    ["1.1.0 MEDIUM new_install_script"],
  ],
  [
    "history",
    [
      ["0.1.0", 900],
      ["1.0.0", 30, { ...SCRIPT, ...by("stranger") }],
    ],
    [],
  ],
  ["a new publisher", [OLD, ["1.0.1", 1, by("stranger")]], ["1.0.1 MEDIUM changed_publisher"]],
  ["maintainers who take turns", [["0.9.0", 90, by("second")], OLD, ["1.0.1", 1, by("second")]], []],
  [
    "a publisher that is not given",
    [
      ["1.0.0", 60, TRUSTED],
      ["1.0.1", 1, { _npmUser: undefined }],
    ],
    [],
  ],
  ["a move to trusted publishing", [OLD, ["1.0.1", 1, TRUSTED]], []],
  [
    "a lost attestation",
    [
      ["1.0.0", 60, ATTESTED],
      ["1.0.1", 1],
    ],
    ["1.0.1 MEDIUM lost_provenance"],
  ],
  [
    "a stolen token",
    [
      ["0.9.0", 90],
      ["1.0.0", 60, TRUSTED],
      ["1.0.1", 1, { dependencies: { payload: "1" } }],
    ],
    ["1.0.1 HIGH lost_provenance new_dependency"],
  ],
  [
    "a back-port, and the release after it",
    [OLD, ["2.0.0", 30, { ...ATTESTED, ...SCRIPT }], ["1.0.1", 2], ["2.0.1", 1, { ...ATTESTED, ...SCRIPT }]],
    [],
  ],
  [
    "long silence",
    [
      ["1.0.0", 800],
      ["1.0.1", 1],
    ],
    ["1.0.1 LOW long_silence"],
  ],
  [
    "an old line of an active package",
    [
      ["1.0.0", 800],
      ["2.0.0", 20],
      ["1.0.1", 1],
    ],
    [],
  ],
  [
    "a takeover",
    [
      ["1.0.0", 800],
      ["1.0.1", 1, { ...SCRIPT, ...by("stranger") }],
    ],
    ["1.0.1 HIGH new_install_script changed_publisher long_silence"],
  ],
];

test.each(CASES)("npm: %s", async (title, versions, expected) => {
  expect(await checkVersions(shared, `@case/${title.replace(/\W+/g, "-")}`, versions)).toEqual(expected);
});

test("a look-alike name is reported once, and again beside another signal", async () => {
  expect(await checkVersions(shared, "lodahs", [OLD])).toEqual(["1.0.0 MEDIUM look_alike_name"]);
  expect(await checkVersions(shared, "lodahs", [OLD, ["1.0.1", 2], ["1.0.2", 1, SCRIPT]])).toEqual([
    "1.0.2 HIGH new_install_script look_alike_name",
    "1.0.0 MEDIUM look_alike_name",
  ]);
});

test("a new package may imitate our own inventory, but old neighbours and a scope's siblings do not", async () => {
  const feeds = newFeeds();
  dependOn(feeds, ["safe-buffer", "safer-buffer", "safe-bufer", "@kit/arm64", "@kit/arm6"]);
  expect(await checkVersions(feeds, "safer-buffer", [["1.0.0", 900]])).toEqual([]);
  expect(await checkVersions(feeds, "@kit/arm6", [["1.0.0", 1]])).toEqual([]);
  expect(await checkVersions(feeds, "safe-bufer", [["1.0.0", 1]])).toEqual(["1.0.0 MEDIUM look_alike_name"]);
});

test("PyPI: a new owner, a lost wheel and lost provenance, also without the deprecated list", async () => {
  const { files } = shared;
  const file = (filename: string, age: number): object => ({
    filename,
    packagetype: filename.endsWith(".whl") ? "bdist_wheel" : "sdist",
    upload_time_iso_8601: daysAgo(age),
    digests: { sha256: "a".repeat(64) },
  });
  async function serve(owners: string[], project: object): Promise<string[]> {
    files.set("/pypi/pypi/tool/json", { ...project, ownership: { roles: owners.map((user) => ({ user })) } });
    await checkReleases(registryContext(shared, "pypi"), { names: ["tool"] });
    return listSignals(shared, "tool", "pypi");
  }
  const releases = { "0.1": [], "1.0": [file("tool-1.0.whl", 30)] };
  const next = { releases: { ...releases, "1.1": [file("tool-1.1.tar.gz", 1)] } };
  expect(await serve(["first"], { releases })).toEqual([]);
  expect(await serve(["first", "stranger"], { releases })).toEqual([]);
  const provenance = "/pypi/integrity/tool/1.0/tool-1.0.whl/provenance";
  files.set(provenance, () => new Response(null, { status: 503 }));
  expect(await serve(["first", "stranger"], next)).toEqual([]);
  files.set(provenance, { attestation_bundles: [{}] });
  const takeover = "1.1 HIGH new_install_script changed_publisher lost_provenance";
  expect(await serve(["first", "stranger"], next)).toEqual([takeover]);
  const bare = { info: { version: "1.2" }, urls: [file("tool-1.2.whl", 0)] };
  expect(await serve(["third"], bare)).toEqual(["1.2 MEDIUM changed_publisher", takeover]);
});

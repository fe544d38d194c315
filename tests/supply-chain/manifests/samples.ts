const json = (value: unknown): string => JSON.stringify(value, null, 2);
const GIT = "git+https://me:hunter2@example.com/g.git#abc";
const CRATES = "registry+https://github.com/rust-lang/crates.io-index";
const COMMIT = "a1".repeat(20);
const ref = (referenceCategory: string, referenceLocator: string): object[] => [
  { referenceCategory, referenceType: "purl", referenceLocator },
];
const edge = (spdxElementId: string, relationshipType: string, relatedSpdxElement: string): object => ({
  spdxElementId,
  relationshipType,
  relatedSpdxElement,
});

/** A file's name, its text, and its packages as `name@version`, with `+` for direct and `~` for development. */
export const SAMPLES: Record<string, [file: string, text: string, packages: string]> = {
  pylock: [
    "pylock.dev.toml",
    `lock-version = "1.0"
created-by = "uv"
[[packages]]
name = "A_b"
version = "1.0"
[[packages.wheels]]
url = "https://files.example.com/a_b-1.0-py3-none-any.whl"
[[packages]]
name = "g"
version = "2.0"
vcs = { type = "git", url = "${GIT}" }
[[packages]]
name = "own"
directory = { path = "." }
`,
    "a-b@1.0 g@?",
  ],
  "Cargo 4": [
    "Cargo.lock",
    `version = 4
[[package]]
name = "a"
version = "1.0.0+x"
source = "${CRATES}"
[[package]]
name = "a"
version = "2.0.0"
source = "sparse+https://index.crates.io/"
[[package]]
name = "app"
version = "0.1.0"
dependencies = ["a 2.0.0", "g"]
[[package]]
name = "g"
version = "1.0.0"
source = "${GIT}"
[[package]]
name = "private"
version = "1.0.0"
source = "sparse+https://crates.example.com/"
`,
    "a@1.0.0+x a@2.0.0+",
  ],
  "Cargo 1": [
    "Cargo.lock",
    `[root]
name = "app"
version = "0.1.0"
dependencies = ["a_b 1.0.0 (${CRATES})"]
[[package]]
name = "a_b"
version = "1.0.0"
source = "${CRATES}"
[metadata]
"checksum a_b 1.0.0 (${CRATES})" = "ab"
`,
    "a_b@1.0.0+",
  ],
  "go.mod": [
    "go.mod",
    `module example.com/app // ours
go 1.22.1
toolchain go1.23rc2
require "example.com/Up" v2.1.0+incompatible
require (
\texample.com/deep v0.0.0-20210101000000-abcdefabcdef // indirect
\texample.com/old v1.0.0
\texample.com/own v0.0.0
\texample.com/same v1.0.0
)
replace (
\texample.com/old => example.com/any v9.0.0
\texample.com/old v1.0.0 => example.com/fork v1.5.0
\texample.com/own => ../own
\texample.com/same v0.9.0 => example.com/unused v1.0.0
)
exclude example.com/gone v1.0.0
retract [v1.0.0, v1.0.5]
`,
    "example.com/Up@v2.1.0+incompatible+ example.com/deep@v0.0.0-20210101000000-abcdefabcdef example.com/fork@v1.5.0+ example.com/same@v1.0.0+ stdlib@1.23.0-rc.2+ toolchain@1.23.0-rc.2+",
  ],
  "go.sum": [
    "go.sum",
    `example.com/a v1.10.0 h1:YWI=
example.com/a v1.9.0 h1:YWI=
example.com/a v1.11.0/go.mod h1:YWI=
example.com/b v1.0.0/go.mod h1:YWI=
`,
    "example.com/a@v1.10.0",
  ],
  Bundler: [
    "gems.locked",
    `GIT
  remote: ${GIT}
  specs:
    g (1.0)

PATH
  remote: .
  specs:
    own (0.1.0)

GEM
  remote: https://me:hunter2@gems.example.com/
  specs:
    native (1.2.0.rc1-arm64-darwin)
    native (1.2.0.rc1-x86_64-linux)
      racc (~> 1.4)
    racc (1.7.3)

PLATFORMS
  x86_64-linux

DEPENDENCIES
  g!
  native (>= 1)

BUNDLED WITH
   2.5.3
`,
    "bundler@2.5.3 native@1.2.0.rc1+ racc@1.7.3",
  ],
  Composer: [
    "composer.lock",
    json({
      "content-hash": "ab",
      packages: [
        { name: "A/b", version: "v1.2.3" },
        { name: "a/branch", version: "dev-fix-12" },
        { name: "a/line", version: "2.x-dev" },
        { name: "a/own", version: "1.0.0", dist: { type: "path" } },
      ],
      "packages-dev": [{ name: "a/test", version: "2.0.0-RC1" }],
    }),
    "a/b@1.2.3 a/branch@? a/line@? a/test@2.0.0-RC1~",
  ],
  workflow: [
    ".github/workflows/ci.yml",
    `on: push
env:
  SHARED: &shared a/aliased@v2.1
jobs:
  reuse:
    uses: A/Flows/.github/workflows/x.yml@main
  build:
    steps:
      - uses: "a/tools/init@v45"
        with: { uses: not/this@v1 }
      - uses: a/pinned@${COMMIT} # v1.2.3
      - { uses: a/bare@${COMMIT} }
      - uses: *shared
      - uses: ./.github/actions/own
      - uses: docker://alpine:3.8
      - run: |
          uses: not/that@v1
`,
    `a/aliased@2.1+ a/bare@${COMMIT}+ a/flows@?+ a/pinned@1.2.3+${COMMIT}+ a/tools@45+`,
  ],
  "composite action": ["action.yaml", "runs:\n  using: composite\n  steps:\n    - uses: a/b@v1.0.0\n", "a/b@1.0.0+"],
  "GitHub's SBOM": [
    "export.spdx.json",
    json({
      sbom: {
        spdxVersion: "SPDX-2.3",
        packages: [{ name: "a/b", externalRefs: ref("PACKAGE-MANAGER", "pkg:githubactions/a/b@4.%2A.%2A") }],
      },
    }),
    "a/b@4",
  ],
  "npm 1": [
    "npm-shrinkwrap.json",
    json({
      lockfileVersion: 1,
      dependencies: {
        a: { version: "1.0.0", dependencies: { b: { version: "2.0.0", bundled: true } } },
        alias: { version: "npm:@s/real@3.0.0", dev: true },
        g: { version: GIT },
        own: { version: "file:../own" },
      },
    }),
    "@s/real@3.0.0~ a@1.0.0 b@2.0.0 g@?",
  ],
  "npm 3": [
    "package-lock.json",
    json({
      lockfileVersion: 3,
      packages: {
        "": { dependencies: { alias: "npm:real@1" } },
        "apps/w": { version: "1.0.0", devDependencies: { b: "2" } },
        "apps/w/node_modules/b": { version: "2.0.0", dev: true },
        "node_modules/w": { link: true, resolved: "apps/w" },
        "node_modules/alias": { name: "real", version: "1.0.0" },
        "node_modules/alias/node_modules/@s/c": { version: "3.0.0", inBundle: true },
        "node_modules/g": { version: "1.0.0", resolved: GIT },
        "node_modules/t": { version: "4.0.0", resolved: "file:t.tgz" },
      },
    }),
    "@s/c@3.0.0 b@2.0.0+~ g@? real@1.0.0+ t@4.0.0",
  ],
  "pnpm 5": [
    "pnpm-lock.yaml",
    "lockfileVersion: 5.4\ndependencies:\n  '@s/a_b': 1.0.0_c@2.0.0\npackages:\n  /@s/a_b/1.0.0_c@2.0.0:\n    dependencies:\n      c: 2.0.0\n  /c/2.0.0:\n    dev: false\n",
    "@s/a_b@1.0.0+ c@2.0.0",
  ],
  "pnpm 6": [
    "pnpm-lock.yaml",
    "lockfileVersion: '6.0'\ndevDependencies:\n  x:\n    version: /a@1.0.0(c@2.0.0)\npackages:\n  /a@1.0.0(c@2.0.0):\n    dev: true\n  example.com/g/abc:\n    resolution: {type: git}\n    name: g\n    version: 1.0.0\n",
    "a@1.0.0+~ g@?",
  ],
  "pnpm 9": [
    "pnpm-lock.yaml",
    "---\nlockfileVersion: '9.0'\nimporters:\n  .: {}\n---\nlockfileVersion: '9.0'\nimporters:\n  .:\n    dependencies:\n      a: {version: 1.0.0(@s/c@2.0.0)}\n      w: {version: 'link:w'}\npackages:\n  a@1.0.0: {}\n  '@s/c@2.0.0': {}\nsnapshots:\n  a@1.0.0(@s/c@2.0.0):\n    dependencies:\n      '@s/c': 2.0.0\n  '@s/c@2.0.0': {}\n",
    "@s/c@2.0.0 a@1.0.0+",
  ],
  "Yarn 1": [
    "yarn.lock",
    `# yarn lockfile v1\n\n"@s/a@^1", "@s/a@^1.0":\n  version "1.0.0"\n  dependencies:\n    version "^5"\n\n"alias@npm:real@^2":\n  version "2.0.0"\n\n"g@${GIT}":\n  version "1.0.0"\n\nversion@^5:\n  version "5.0.0"\n`,
    "@s/a@1.0.0 g@? real@2.0.0 version@5.0.0",
  ],
  Berry: [
    "yarn.lock",
    '__metadata:\n  version: 8\n\n"alias@npm:real@^2":\n  version: 2.0.0\n  resolution: "real@npm:2.0.0"\n\n"p@patch:p@npm%3A1.0.0#x":\n  version: 1.0.0\n  resolution: "p@patch:p@npm%3A1.0.0#x::version=1.0.0"\n\n"w@workspace:.":\n  version: 0.0.0-use.local\n  resolution: "w@workspace:."\n',
    "p@1.0.0 real@2.0.0",
  ],
  Bun: [
    "bun.lock",
    '{\n"lockfileVersion": 1,\n"workspaces": {"": {"dependencies": {"b": "1"}, "devDependencies": {"x": "npm:a@1"},},},\n"packages": {\n"x": ["a@1.0.0", "", {"dependencies": {"b": "2"}}],\n"b": ["b@1.0.0"],\n"x/b": ["b@2.0.0"],\n"g": ["g@github:o/g#abc"],\n"w": ["w@workspace:w"],\n},\n}\n',
    "a@1.0.0+~ b@1.0.0+ b@2.0.0~ g@?",
  ],
  requirements: [
    "requirements.txt",
    `# pins\n-i https://example.com/simple\nZope.Interface[x, y] == 5.0RC1 ; python_version < "4" # why\na==1.0 \\\n  --hash=sha256:00 \\\n  --hash=sha256:11\nb>=1,<2\nc===2.0\nd==1.*\n-e .\n-e ${GIT}&egg=e\nf @ https://example.com/f-3.0-py3-none-any.whl\n`,
    "a@1.0 b@? c@2.0 d@? e@? f@3.0 zope-interface@5.0rc1",
  ],
  Poetry: [
    "poetry.lock",
    '[[package]]\nname = "A_b"\nversion = "1.0"\ngroups = ["test"]\n\n[[package]]\nname = "own"\nversion = "1"\n[package.source]\ntype = "directory"\n\n[metadata]\ncontent-hash = "0"\n',
    "a-b@1.0~",
  ],
  uv: [
    "uv.lock",
    'version = 1\n\n[[package]]\nname = "app"\nsource = { virtual = "." }\ndependencies = [{ name = "b" }]\n[package.dev-dependencies]\ndev = [{ name = "c" }]\n\n[[package]]\nname = "b"\nversion = "1.0"\nsource = { registry = "r" }\n\n[[package]]\nname = "c"\nversion = "2.0"\nsource = { git = "g" }\n',
    "b@1.0+ c@?+~",
  ],
  CycloneDX: [
    "bom.json",
    json({
      bomFormat: "CycloneDX",
      metadata: { component: { name: "app", "bom-ref": "r" } },
      dependencies: [{ ref: "r", dependsOn: ["1"] }],
      components: [
        { name: "bare" },
        {
          name: "a",
          "bom-ref": "1",
          purl: "pkg:npm/%40s/a@1.0.0",
          components: [{ name: "b", version: "2.0", purl: "pkg:pypi/B.c", scope: "excluded" }],
        },
      ],
    }),
    "@s/a@1.0.0+ b-c@2.0~",
  ],
  SPDX: [
    "app.spdx.json",
    json({
      spdxVersion: "SPDX-2.3",
      relationships: [edge("d", "DESCRIBES", "r"), edge("r", "DEPENDS_ON", "a"), edge("b", "DEV_DEPENDENCY_OF", "r")],
      packages: [
        { SPDXID: "r", name: "app" },
        { SPDXID: "a", externalRefs: ref("PACKAGE-MANAGER", "pkg:npm/a@1.0.0") },
        { SPDXID: "b", versionInfo: "NOASSERTION", externalRefs: ref("PACKAGE_MANAGER", "pkg:npm/b") },
      ],
    }),
    "a@1.0.0+ b@?+~",
  ],
};

const json = (value: unknown): string => JSON.stringify(value, null, 2);
const GIT = "git+https://me:hunter2@example.com/g.git#abc";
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

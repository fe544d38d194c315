import { afterAll, describe, expect, test } from "bun:test";
import { existsSync, mkdirSync, mkdtempSync, rmSync, symlinkSync, truncateSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join, relative } from "node:path";
import * as fc from "fast-check";
import { SecopsError } from "../../../src/base/mod.ts";
import { findManifests, type Manifest, readManifest } from "../../../src/supply-chain/manifests/mod.ts";
import { SAMPLES } from "./samples.ts";

const scratch = mkdtempSync(join(tmpdir(), "secops-manifests-"));
afterAll(() => rmSync(scratch, { recursive: true }));

/** Writes the files in a new folder and gives the path of the first. */
function write(files: Record<string, string | Buffer>): string {
  const folder = mkdtempSync(join(scratch, "p"));
  for (const [name, content] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(join(folder, name), content);
  }
  return join(folder, Object.keys(files)[0] ?? "");
}

function listed(files: Record<string, string | Buffer>): string {
  return readManifest(write(files))
    .packages.map(({ name, version, direct, dev }) => `${name}@${version ?? "?"}${direct ? "+" : ""}${dev ? "~" : ""}`)
    .join(" ");
}

describe.each(Object.entries(SAMPLES))("%s", (_, [file, text, packages]) => {
  test("reads by name, by content, and as Windows saves it", () => {
    expect(listed({ [file]: text })).toBe(packages);
    expect(listed({ odd: text })).toBe(packages);
    for (const mark of ["", "\uFEFF"]) {
      const saved = mark + text.replaceAll("\n", "\r\n");
      for (const content of [saved, Buffer.from(saved, "utf16le"), Buffer.from(saved, "utf16le").swap16()])
        expect(listed({ [file]: content })).toBe(packages);
    }
  });

  if (!/ci\.yml|action/.test(file))
    test("reads the same when it is too large to parse in one go", () => {
      const padding = `${" ".repeat(999)}\r\n`.repeat(600);
      expect(listed({ [file]: text.replace(/^(?!\s*\/\/).*\n/, (line) => line + padding) })).toBe(packages);
    });

  test("is refused when empty or in conflict", () => {
    if (/go\.mod|ci\.yml|action/.test(file)) expect(listed({ [file]: " \n" })).toBe("");
    else expect(() => listed({ [file]: " \n" })).toThrow(`${file}: it is empty`);
    expect(() => listed({ [file]: `\n<<<<<<< HEAD\n${text}` })).toThrow(`${file}: line 2: a merge conflict`);
  });

  test("once mutated, reads or fails with a SecopsError, and shows no password", () => {
    const path = write({ [file]: "" });
    const pieces = fc.constantFrom("", '"', "\n", "{", "[", ":", "@", "null", "\\", "%", "__proto__", "\x1b");
    const property = fc.property(fc.nat(text.length), fc.nat(30), pieces, (at, length, piece) => {
      writeFileSync(path, text.slice(0, at) + piece + text.slice(at + length));
      let said: string;
      try {
        said = JSON.stringify(readManifest(path).skipped);
      } catch (error) {
        expect(error).toBeInstanceOf(SecopsError);
        said = String(error);
      }
      expect(said).not.toContain("me:hunter2");
    });
    fc.assert(property, { seed: 6, numRuns: 150 });
  });
});

test.each([
  ["package-lock.json", '{\n"a": 1,\n"b" 2,\n"c": 3\n}', "line 3: not valid JSON"],
  ["package-lock.json", '{\n"packages": {', "line 2: not valid JSON: the file is cut short"],
  ["uv.lock", '[[package]]\nname = "a"\nversion =\n[[package]]\n', "line 3: not valid TOML"],
  ["poetry.lock", '[[package]]\nname = "a"\n', "no [metadata]"],
  ["pnpm-lock.yaml", "lockfileVersion: 9\ndependencies:\n  a: 1.0.0\n", '"a" is needed but has no entry'],
  ["yarn.lock", "# yarn lockfile v1\n", "it lists no package"],
  ["yarn.lock", 'a@1:\n  version "1.0.0"\n  dependencies:\n    b "1"\n', '"b" is needed'],
  ["requirements.txt", "a==1 \\\n", "line 1: it continues past the end"],
  ["requirements.txt", "# none\n--pre\n", "it names no package"],
  ["requirements.txt", "a==1\n-r gone.txt", 'line 2: it includes "gone.txt"'],
  ["pylock.toml", 'lock-version = "2.0"\npackages = []\n', "is not 1.x"],
  ["pylock.toml", 'lock-version = "1.0"\n', 'it has no "packages"'],
  ["Cargo.lock", '[[package]]\nname = "a"\nversion = "1.0.0"\ndependencies = ["b"]\n', '"b" is needed'],
  ["go.mod", "module a\nrequire (\n\tb v1.0.0\n", "line 3: a block is not closed"],
  ["go.mod", "module a\nrequire b\n", "line 2: not valid in a go.mod"],
  ["go.sum", "a v1.0.0 h1:YWI=\nb v1.0\n", "line 2: not valid in a go.sum"],
  ["Gemfile.lock", "GEM\n  specs:\n    a (1.0)\n", "no DEPENDENCIES section"],
  ["composer.lock", "{}", "not a Composer lockfile"],
  ["action.yml", "runs:\n  steps: [\n", "not valid YAML"],
  ["action.yml", "runs:\n  steps: [a,,]\n", "line 2: not valid YAML"],
  ["action.yml", "runs: {}\n---\nruns: {}\n", "line 2: not valid YAML"],
  ["bun.lockb", "x", "--save-text-lockfile"],
  ["x.json", '{"@context": "https://example.com/spdx-context.jsonld"}', "SPDX 3"],
  ["notes", "some words", "it is not an npm"],
])("a bad %s is refused (%#)", (file, text, message) => {
  expect(() => listed({ [file]: text })).toThrow(message);
});

test("a file past the size limit is refused", () => {
  const path = write({ "yarn.lock": "" });
  truncateSync(path, 65 * 2 ** 20);
  expect(() => readManifest(path)).toThrow("larger than 64 MiB");
});

test("includes may loop, constraints only pin, and other files cannot be included", () => {
  expect(
    listed({
      "requirements.txt": "-r d/b.txt\n-c c.txt\na",
      "d/b.txt": "-r ../requirements.txt\nb==2",
      "c.txt": "A==1\nz==9",
    }),
  ).toBe("a@1 b@2");
  expect(() => listed({ "requirements.txt": "-r token", token: "secret" })).toThrow("not named like");
});

test("Yarn's roles come from package.json, and a hostile name stays out", () => {
  const files = {
    "yarn.lock": 'a@1:\n  version "1.0.0"\n"<b>\x1b@1":\n  version "1.0.0"\n',
    "package.json": '{"devDependencies":{"a":"1"}}',
  };
  expect(listed(files)).toBe("a@1.0.0+~");
  expect(readManifest(write(files)).skipped[0]?.reason).toBe('"<b>\\x1b" is not a valid npm package name');
});

test("go.mod decides which of go.sum's versions are installed, and only an old one is completed from it", () => {
  const sum = ["a v1.0.0", "a v1.1.0", "b v1.0.0", "c v1.0.0/go.mod"].map((line) => `${line} h1:YWI=\n`).join("");
  const mod = (go: string): string => `module m\ngo ${go}\nrequire a v1.0.0\n`;
  expect(listed({ "go.sum": sum, "go.mod": mod("1.21.3") })).toBe("a@v1.0.0+ stdlib@1.21.3+ toolchain@1.21.3+");
  expect(listed({ "go.mod": mod("1.16"), "go.sum": sum })).toBe("a@v1.0.0+ b@v1.0.0 stdlib@?+ toolchain@?+");
});

test("a search names the lockfiles that it does not read, and passes over vendored code and mutexes", () => {
  const read = ["go.mod", ".github/actions/a/action.yml", ".github/workflows/a.yaml"];
  const unread = [".terraform.lock.hcl", "Package.resolved", "Pipfile.lock", "new-tool.lock", "pom.xml"];
  const others = [
    "go.sum",
    "clock.json",
    "workflows/a.yml",
    "vendor/autoload.php",
    "vendor/composer/a",
    "vendor/a/composer.lock",
  ];
  const top = dirname(
    write({ ...Object.fromEntries([...read, ...unread, ...others].map((name) => [name, "x"])), "pid.lock": "" }),
  );
  const found = findManifests([top]);
  expect(found.files.map((file) => relative(top, file)).sort()).toEqual(read.sort());
  expect(found.unread.map(({ locator }) => relative(top, locator))).toEqual(unread);
});

describe("a large file", () => {
  const many = (count: number, item: (index: number) => string): string =>
    Array.from({ length: count }, (_, index) => item(index)).join("");
  const pnpm = `lockfileVersion: 9\npackages:\n${many(6000, (at) => `  p${at}@1.0.0:\n    resolution: {a: b}\n`)}`;
  const cargo = many(6000, (at) => `[[package]]\nname = "p${at}"\nversion = "1.0.0"\nsource = "git+x"\n`);
  const npm = `{"packages": {\n${many(6000, (at) => `"node_modules/p${at}": {"version": "1.0.0", "a": "${"é".repeat(90)}"},\n`)}`;

  test("loses no entry between its pieces", () => {
    expect(readManifest(write({ "pnpm-lock.yaml": pnpm })).packages).toHaveLength(6000);
    expect(readManifest(write({ "Cargo.lock": cargo })).foreign).toHaveLength(6000);
    expect(readManifest(write({ "package-lock.json": `${npm}}}` })).packages).toHaveLength(6000);
  });

  test("may have 200,000 entries and comments, and its graph is followed through the disk", () => {
    const entry = (at: number): string => `"p${at}": ["p${at}@1.0.0", {"dependencies": {"p${at + 1}": ""}}], // a\n`;
    const text = `{"workspaces": {"": {"devDependencies": {"p0": ""}}}, "packages": {${many(200_000, entry)}}}`;
    expect(readManifest(write({ "bun.lock": text })).packages.filter(({ dev }) => dev)).toHaveLength(200_000);
  });

  test("may have one very long table", () => {
    const direct = many(40_000, (at) => `      p${at}:\n        specifier: ^1\n        version: 1.0.0\n`);
    const yaml = `lockfileVersion: 9\nimporters:\n  .:\n    dependencies:\n${direct}snapshots:\n${many(40_000, (at) => `  p${at}@1.0.0: {}\n`)}`;
    expect(readManifest(write({ "pnpm-lock.yaml": yaml })).packages.filter((item) => item.direct)).toHaveLength(40_000);
    const files = many(400, (at) => `p${at} = [\n${'  {file = "a.whl", hash = "b"},\n'.repeat(100)}]\n`);
    const toml = `[[package]]\nname = "a"\nversion = "1"\n[metadata]\nb = 1\n[metadata.files]\n${files}`;
    expect(readManifest(write({ "poetry.lock": toml })).packages).toHaveLength(1);
  });

  test.each([
    ["pnpm-lock.yaml", "line 12003: not valid YAML", `${pnpm}  a: [\n`],
    ["Cargo.lock", "line 24001: not valid TOML", `${cargo}a =\n`],
    ["package-lock.json", "line 6002: not valid JSON", `${npm}"a" 1\n}}`],
    ["package-lock.json", "line 6001: not valid JSON: the file is cut short", npm],
    ["Cargo.lock", "more than 200,000 entries", "[[package]]\n".repeat(210_000)],
    ["bom.json", "more than 1,000,000 values", `{"documentDescribes": [${"0,".repeat(1e6)}`],
    ["bom.json", "more than 200 levels", `{"a": ${"[".repeat(700_000)}`],
    ["uv.lock", "line 1: one entry has more than", `a = [${"{},".repeat(80_000)}]`],
    [
      "pnpm-lock.yaml",
      "too many YAML aliases",
      `a0: &a0 [x]\n${many(40, (at) => `a${at + 1}: &a${at + 1} [*a${at}, *a${at}]\n`)}`,
    ],
    ["requirements.txt", "line 1: it is longer than 1 MiB", "a".repeat(2e6)],
    ["action.yml", "larger than 512 KiB", "# a\n".repeat(140_000)],
  ])("%s is refused: %s", (file, message, text) => {
    expect(() => listed({ [file]: text })).toThrow(message);
  });
});

test("a search skips installed code and link loops, and says what it missed", () => {
  const names = [
    "uv.lock",
    "a/requirements-dev.txt",
    "node_modules/x/yarn.lock",
    "env/pyvenv.cfg",
    "env/lib/uv.lock",
    "b/bun.lockb",
    "odd",
  ];
  const top = dirname(write(Object.fromEntries(names.map((name) => [name, "x"]))));
  symlinkSync(top, join(top, "a/loop"));
  const { files, skipped } = findManifests([top, top, join(top, "odd"), join(top, "gone")]);
  expect(files.map((file) => relative(top, file))).toEqual(["uv.lock", "a/requirements-dev.txt", "odd"]);
  expect([...new Set(skipped.map(({ locator }) => relative(top, locator)))]).toEqual(["b/bun.lockb", "gone"]);
  expect(findManifests([top], { depth: 9, folders: 1, files: 9 }).skipped[0]?.reason).toContain("stopped after");
});

test("optional files are passed over in vendored code, and do not count towards a search's limit", () => {
  const names = ["go.mod", "Cargo.lock", "v/.cargo-checksum.json", "v/a/Cargo.lock", "v/a/mix.lock", "v/a/yarn.lock"];
  const top = dirname(write(Object.fromEntries(names.map((name) => [name, "x"]))));
  const { files, skipped, unread } = findManifests([top], { depth: 9, folders: 9, files: 1 });
  expect(files.map((file) => relative(top, file))).toEqual(["Cargo.lock", "go.mod", "v/a/yarn.lock"]);
  expect([skipped, unread]).toEqual([[], []]);
});

const DATA = join(import.meta.dir, "../../../../shared/data/supply-chain");

describe.skipIf(!existsSync(DATA))("real files (needs ../shared/data)", () => {
  const read = (path: string): Manifest => readManifest(findManifests([join(DATA, path)]).files[0] ?? "");
  const counts = {
    "npm-v1": 511,
    "npm-v2": 106,
    "npm-v3": 434,
    "pnpm-v9": 416,
    "yarn-v1": 508,
    bun: 137,
    pip: 128,
    poetry: 58,
    uv: 103,
  };

  test.each(Object.entries(counts))("%s has %d packages", (folder, count) => {
    const { packages, skipped } = read(`lockfiles/${folder}`);
    expect([packages.length, skipped]).toEqual([count, []]);
  });

  test("SBOMs say what is direct only when they have a graph", () => {
    expect(read("sbom/npm-app.cdx-1.2.json").packages.map(({ direct }) => direct)).toEqual(Array(43).fill(undefined));
    expect(read("sbom/laravel-7.12.0.cdx-1.4.json").packages.filter(({ direct }) => direct)).toMatchObject([
      { ecosystem: "composer", name: "laravel/laravel" },
    ]);
    expect(read("sbom/alpine-small.spdx-2.2.json").packages).toHaveLength(3);
    expect(read("sbom/spec-example.spdx-2.3.json")).toMatchObject({
      root: { name: "glibc" },
      packages: [{ name: "org.apache.jena:apache-jena" }],
    });
  });
});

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

  test("is refused when empty or in conflict", () => {
    expect(() => listed({ [file]: " \n" })).toThrow(`${file}: it is empty`);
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

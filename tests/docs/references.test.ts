import { expect, test } from "bun:test";
import { existsSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { secops } from "../../cmd/secops.ts";
import { updatedPages } from "../../scripts/docs/pages.ts";
import { KNOWN_SETTINGS } from "../../src/base/settings/mod.ts";
import { CommandLine } from "../../src/interfaces/cli/command-line.ts";
import { codeBlocks, codeSpans, PAGES, prose, ROOT, readPage } from "./pages.ts";

function anchors(page) {
  return Array.from(prose(page).matchAll(/^#+ (.*)$/gm), ([, heading]) =>
    heading
      .toLowerCase()
      .replace(/[^\w -]/g, "")
      .replaceAll(" ", "-"),
  );
}

function links(page) {
  return Array.from(prose(page).matchAll(/\]\((?!https?:)([^)#]*)(?:#([^)]*))?\)/g), ([, path, anchor]) => ({
    target: path ? join(dirname(page), path) : page,
    anchor,
  }));
}

/** The arguments of each `./secops` command on a page, and of each `secops` command in a block. */
function commandLines(page) {
  const inBlocks = codeBlocks(page, "sh").flatMap((block) => block.match(/(?<=^ *(?:\.\/)?secops ).*/gm) ?? []);
  const inSpans = codeSpans(page).flatMap((span) => span.match(/(?<=^\.\/secops ).*/s) ?? []);
  return [...inBlocks, ...inSpans]
    .filter((line) => !line.startsWith("COMMAND"))
    .map((line) => line.replace(/\s+#.*/, "").match(/"[^"]*"|'[^']*'|\S+/g));
}

test("the generated parts of the reference are current: run `scripts/bun run docs`", async () => {
  for (const { path, text } of await updatedPages()) expect(readFileSync(path, "utf8")).toBe(text);
});

test("the README links to every page", () => {
  const linked = links("README.md").map(({ target }) => target);
  expect(PAGES.filter((page) => page !== "README.md" && !linked.includes(page))).toEqual([]);
});

test.each(PAGES)("%s links only to files and headings that exist", (page) => {
  const broken = links(page).filter(
    ({ target, anchor }) => !existsSync(join(ROOT, target)) || (anchor && !anchors(target).includes(anchor)),
  );
  expect(broken).toEqual([]);
});

test.each(PAGES)("%s names only source files and settings that exist", (page) => {
  const text = readPage(page);
  const paths =
    text.match(/(?<=^|[\s`])(?:src|cmd|db|tests|bench|scripts|docs|systemd|migrations)\/[\w./-]*[\w/]/gm) ?? [];
  expect(paths.filter((path) => !existsSync(join(ROOT, path)))).toEqual([]);
  const examples = ["SECOPS_URL", "SECOPS_NAME"];
  const settings = text.match(/\bSECOPS_[A-Z_]+/g) ?? [];
  expect(settings.filter((name) => ![...KNOWN_SETTINGS, ...examples].includes(name))).toEqual([]);
});

test("every secops command in the manual has a real name, flags and number of arguments", async () => {
  const lines = PAGES.flatMap((page) => commandLines(page).map((words) => ({ page, words })));
  const mistakes = [];
  for (const { page, words } of lines) {
    try {
      const line = new CommandLine(secops, []);
      await line.parse(words);
      await line.toCittyArgs();
    } catch (error) {
      mistakes.push(`${page}: secops ${words.join(" ")}: ${error.message}`);
    }
  }
  expect(lines.length).toBeGreaterThan(100);
  expect(mistakes).toEqual([]);
});

test("no command in the manual needs a Bun of the machine's own", () => {
  const bare = PAGES.flatMap((page) => codeBlocks(page, "sh").flatMap((block) => block.match(/^bunx? .*/gm) ?? []));
  expect(bare).toEqual([]);
});

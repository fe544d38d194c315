/** Checks that apply to every page. The pages are read from each `routes.ts`, so a new one is covered automatically. */
import { expect } from "bun:test";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import type { Page } from "playwright-core";
import { DISPLAYS } from "../../../scripts/screenshots/chromium.ts";
import { listFindings } from "../../../src/findings/mod.ts";
import { findSeriousAxeViolations, measureHorizontalOverflow, type Tab, useBrowser, useCore } from "./browser.ts";

const PAGE = join(import.meta.dir, "../../../src/interfaces/dashboard/page");
const CRAWL_TIMEOUT_MS = 600_000;
/** Object pages differ by type. These are the ones with the most on them. */
const OBJECT_KINDS = ["pkgver", "asset", "finding"];

const { test, open } = useBrowser();
const [demo, empty] = [useCore("demo"), useCore("empty")];

const TEMPLATES = [...new Bun.Glob("*/routes.ts").scanSync({ cwd: PAGE, absolute: true })]
  .flatMap((file) => [...readFileSync(file, "utf8").matchAll(/\[\s*"(\/[^"]*)",/g)].map(([, path = ""]) => path))
  .sort();
const LISTS = TEMPLATES.filter((path) => !path.endsWith("/:id"));
const VIEWS = TEMPLATES.flatMap((path) =>
  path === "/objects/:id" ? OBJECT_KINDS.map((kind) => `/objects/${kind}`) : path,
);

function toViewName(path: string): string {
  if (LISTS.includes(path)) return path;
  return path.startsWith("/objects/") ? path.replace(/(?:%3A|:).*/, "") : path.replace(/[^/]*$/, ":id");
}

/** As Back would, so that the dashboard and axe load only once. The server must still serve the page at that URL. */
async function visit({ page, waitUntilIdle }: Tab, path: string): Promise<void> {
  expect([path, (await page.request.get(path)).status()]).toEqual([path, 200]);
  await page.evaluate(`history.pushState(null, "", ${JSON.stringify(path)}); dispatchEvent(new Event("popstate"))`);
  await waitUntilIdle();
}

async function switchTheme(page: Page, colorScheme: "light" | "dark"): Promise<void> {
  await page.emulateMedia({ colorScheme });
  await page.locator(`html[data-theme=${colorScheme}]`).waitFor();
}

async function findPageProblems(page: Page): Promise<string[]> {
  const problems = await page.locator("main .empty[role=alert]").allInnerTexts();
  if ((await page.locator("h1").innerText()) === "Not found") problems.push("there is no such page");
  problems.push(...(await findSeriousAxeViolations(page)).map((problem) => `light: ${problem}`));
  await switchTheme(page, "dark");
  // A theme changes colours alone.
  problems.push(
    ...(await findSeriousAxeViolations(page, ["color-contrast", "link-in-text-block"])).map(
      (problem) => `dark: ${problem}`,
    ),
  );
  await switchTheme(page, "light");
  await page.setViewportSize(DISPLAYS.phone.viewport);
  const excess = await measureHorizontalOverflow(page);
  await page.setViewportSize(DISPLAYS.light.viewport);
  return excess > 0 ? [...problems, `${excess} px too wide for a phone`] : problems;
}

test(
  "on the demo, every view can be reached by links, loads cleanly, passes axe in both themes and fits a phone",
  async () => {
    const core = await demo();
    await using tab = await open(core);
    const found = new Map(LISTS.map((path) => [path, path]));
    // The first finding in the queue is about a package, so it has no session timeline.
    const [incident] = listFindings(core.store, { session: "agent:main:charts" });
    found.set("a finding's timeline", `/findings/${incident?.id}`);
    const problems: string[] = [];
    // A map's iterator also yields what is added meanwhile.
    for (const [view, path] of found) {
      await visit(tab, path);
      const links = await tab.page.evaluate<string[]>("[...document.links].map((link) => link.pathname)");
      // A link to the API is a download.
      for (const link of links.filter((link) => !link.startsWith("/api/"))) {
        const to = toViewName(link);
        if (VIEWS.includes(to) && !found.has(to)) found.set(to, link);
        if (!VIEWS.includes(to) && !to.startsWith("/objects/")) problems.push(`${view}: ${link} leads nowhere`);
      }
      problems.push(
        ...[...(await findPageProblems(tab.page)), ...tab.problems.splice(0)].map((problem) => `${view}: ${problem}`),
      );
    }
    expect(problems).toEqual([]);
    expect(VIEWS.filter((view) => !found.has(view))).toEqual([]);
    expect(LISTS).toEqual(
      expect.arrayContaining(["/", "/findings", "/assets", "/work", "/research", "/automation", "/system"]),
    );
    expect(core.warnings).toEqual([]);
  },
  CRAWL_TIMEOUT_MS,
);

test(
  "on an empty store, every list says what to run",
  async () => {
    await using tab = await open(await empty());
    const withoutCommand: string[] = [];
    // No command opens a conflict.
    for (const path of LISTS.filter((list) => list !== "/system/conflicts")) {
      await visit(tab, path);
      if ((await tab.page.locator("main code", { hasText: /secops \w/ }).count()) === 0) withoutCommand.push(path);
    }
    expect({ withoutCommand, problems: tab.problems }).toEqual({ withoutCommand: [], problems: [] });
  },
  CRAWL_TIMEOUT_MS,
);

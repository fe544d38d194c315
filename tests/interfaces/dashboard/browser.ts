/**
 * Tests in real Chromium.
 *
 *   const { test, open } = useBrowser();
 *   const demo = useCore("demo");
 *   test("…", async () => {
 *     await using tab = await open(await demo(), "/findings");
 *     expect(await findSeriousAxeViolations(tab.page)).toEqual([]);
 *     expect(tab.problems).toEqual([]);
 *   });
 */
import { afterAll, test } from "bun:test";
import axe from "axe-core";
import type { Browser, Page } from "playwright-core";
import { type Display, findChromium, launchChromium, NO_CHROMIUM } from "../../../scripts/screenshots/chromium.ts";
import { type Core, startCore } from "../../../scripts/screenshots/core.ts";
import { openTab, type Tab } from "../../../scripts/screenshots/tab.ts";

export { type Core, type Display, startCore, type Tab };

const CLOSE_TIMEOUT_MS = 60_000;

interface BrowserFixture {
  /** Skips when there is no browser, except in CI, where that is a failure. */
  test: ReturnType<typeof test.skipIf>;
  /** Opens a tab at `path` and waits until it is idle. If `site` is a core, the tab is signed in. */
  open(site: Core | { url: string }, path?: string, display?: Display): Promise<Tab>;
}

/** Call once at the top of a test file. One browser starts when it is first needed, and ends with the file. */
export function useBrowser(): BrowserFixture {
  const skips = !findChromium() && process.env.CI !== "true";
  if (skips) console.warn(`Skipping the browser tests. ${NO_CHROMIUM}`);
  let browser: Promise<Browser> | undefined;
  afterAll(async () => (await browser)?.close(), CLOSE_TIMEOUT_MS);
  return {
    test: test.skipIf(skips),
    async open(site, path, display) {
      browser ??= launchChromium();
      const tab = await openTab(await browser, site, display);
      if (path !== undefined) await tab.go(path);
      return tab;
    },
  };
}

/** Call at the top of a test file, for one core that its tests share. It starts when it is first asked for. */
export function useCore(fill: Parameters<typeof startCore>[0] = "demo"): () => Promise<Core> {
  let core: Promise<Core> | undefined;
  afterAll(async () => (await core)?.[Symbol.asyncDispose](), CLOSE_TIMEOUT_MS);
  return () => (core ??= startCore(fill));
}

/** The violations that axe rates serious or critical. It is injected through the debugger, so the CSP stays on. */
export async function findSeriousAxeViolations(page: Page, runOnly?: string[]): Promise<string[]> {
  if (!(await page.evaluate("'axe' in window"))) await page.evaluate(`${axe.source};0`);
  const options = JSON.stringify({ preload: false, resultTypes: ["violations"], runOnly });
  const violations = await page.evaluate<axe.Result[]>(`axe.run(${options}).then((results) => results.violations)`);
  return violations
    .filter(({ impact }) => impact === "serious" || impact === "critical")
    .flatMap(({ id, nodes }) => nodes.map(({ target, failureSummary }) => `${id} at ${target}: ${failureSummary}`));
}

/** By how many pixels the page is wider than its window. */
export function measureHorizontalOverflow(page: Page): Promise<number> {
  return page.evaluate("document.documentElement.scrollWidth - document.documentElement.clientWidth");
}

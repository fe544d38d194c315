import { expect } from "bun:test";
import { writeMeta } from "../../../db/mod.ts";
import { startServer } from "../../../src/interfaces/http/local/mod.ts";
import { setWarning } from "../../../src/warnings/mod.ts";
import { useEdges } from "../edge/edges.ts";
import { TOKENS } from "../http/local/serving.ts";
import { findSeriousAxeViolations, measureHorizontalOverflow, startCore, useBrowser, useCore } from "./browser.ts";

const { test, open } = useBrowser();
const demo = useCore("demo");
const { launch } = useEdges();

test("a link signs in once and leaves the address bar, and signing out ends it", async () => {
  const core = await demo();
  const link = core.server.signInLink();
  await using first = await open({ url: core.url }, link);
  await first.page.getByRole("navigation", { name: "Main navigation" }).waitFor();
  expect([first.page.url(), await first.page.evaluate("document.cookie")]).toEqual([`${core.url}/`, ""]);
  expect(await first.page.evaluate("try { document.body.innerHTML = '<b>' } catch (e) { e.name }")).toBe("TypeError");

  await using second = await open({ url: core.url }, link);
  await second.page.getByText("has been used already").waitFor();
  expect(await findSeriousAxeViolations(second.page)).toEqual([]);
  await second.page.goto(core.server.signInLink());
  await second.page.getByRole("button", { name: "Sign out" }).click();
  await second.page.getByRole("heading", { name: "Sign in" }).waitFor();
  await second.go("/findings");
  expect(await second.page.locator("h1").textContent()).toBe("Sign in");

  await first.page.context().clearCookies();
  await first.page.getByRole("link", { name: "Assets", exact: true }).click();
  await first.page.getByText("Signed out.").waitFor();
});

test("by keyboard alone: search, open an object, go Back, and see the shortcuts", async () => {
  await using tab = await open(await demo(), "/work");
  const { page } = tab;
  await page.keyboard.press("/");
  await page.keyboard.type("asset:");
  await page.locator(".search-results [role=option]").first().waitFor();
  await tab.waitUntilIdle();
  expect(await findSeriousAxeViolations(page)).toEqual([]);
  await page.keyboard.press("ArrowDown");
  const id = await page.locator(".search-results [aria-selected=true] code").textContent();
  await page.keyboard.press("Enter");
  await page.waitForURL(({ pathname }) => pathname === `/objects/${encodeURIComponent(id ?? "")}`);
  await tab.waitUntilIdle();
  expect(await page.evaluate("document.activeElement.tagName")).toBe("MAIN");
  await page.goBack();
  await page.locator('nav a[aria-current][href="/work"]').first().waitFor();

  await page.keyboard.type("ga?");
  await page.getByRole("dialog", { name: "Keyboard shortcuts" }).waitFor();
  expect(new URL(page.url()).pathname).toBe("/assets");
  expect(tab.problems).toEqual([]);
});

test("the theme follows the system until one is chosen, and a phone has a menu", async () => {
  await using tab = await open(await demo(), "/work/nothing/here", "phone");
  const { page } = tab;
  await page.emulateMedia({ colorScheme: "dark" });
  await page.locator("html[data-theme=dark]").waitFor();
  await page.getByRole("button", { name: "Menu" }).click();
  await page.getByRole("button", { name: "Light" }).click();
  expect([await findSeriousAxeViolations(page), await measureHorizontalOverflow(page)]).toEqual([[], 0]);
  await page.reload();
  expect(await page.locator("html").getAttribute("data-theme")).toBe("light");
});

test("when the core stops the page says so, keeps its data, and recovers by itself", async () => {
  await using core = await startCore("empty");
  await using tab = await open(core, "/work");
  const { page } = tab;
  await page.keyboard.type("ga");
  await tab.waitUntilIdle();
  await core.stop();
  await page.goBack();
  const banner = page.getByText(/Degraded\..*Data was last loaded at \d{4}-.* UTC/);
  await banner.waitFor();
  await page.getByText("Degraded: showing data from").first().waitFor();

  const port = Number(new URL(core.url).port);
  const again = await startServer(core.store, core.config, { host: "127.0.0.1", port, warn: console.warn });
  await using _stopped = { [Symbol.asyncDispose]: again.stop };
  await banner.waitFor({ state: "detached" });
  await page.locator(".stale-warning").first().waitFor({ state: "detached" });
  expect(await page.getByText("Signed out").count()).toBe(0);
});

test("workerd serves the same page, which takes tokens and shows what they allow", async () => {
  const edge = await launch();
  await using tab = await open({ url: edge.url }, "/findings");
  const { page } = tab;
  expect(await findSeriousAxeViolations(page)).toEqual([]);
  await page.getByLabel("Read token").fill(TOKENS.operator);
  await page.keyboard.press("Enter");
  await page.getByText("You entered the operator token in the read token field").waitFor();
  await page.getByLabel("Read token").fill(` dana:${TOKENS.read} `);
  await page.keyboard.press("Enter");
  await page.getByText("No machine has reported yet").first().waitFor();
  await page.getByText("Hosted · read", { exact: true }).waitFor();

  await page.getByRole("button", { name: "Tokens" }).click();
  await page.getByLabel("Operator token").fill(TOKENS.operator);
  await page.keyboard.press("Enter");
  await page.getByText("Tokens accepted").waitFor();
  await tab.go("/findings");
  await page.getByText("Hosted · read, operator").waitFor();
  expect([await findSeriousAxeViolations(page), tab.problems]).toEqual([[], []]);

  await page.getByRole("button", { name: "Sign out" }).click();
  await page.getByRole("heading", { name: "Sign in" }).waitFor();
  expect(await page.evaluate("sessionStorage.length + localStorage.length")).toBe(0);
});

test("a warning is a banner on every page, and takes the place of the all-clear", async () => {
  await using core = await startCore(({ store }) => writeMeta(store, "last_run_at", Date.now()));
  await using tab = await open(core, "/findings");
  const { page } = tab;
  await page.getByText("Nothing needs attention").waitFor();
  setWarning(core.store.path, "scan_failed", "Cannot load rules/r.yaml:2: a tab cannot indent");
  await page.reload();
  await page.getByText("Findings may be missing.").waitFor();
  await page.getByText("No findings to show").waitFor();
  expect(await findSeriousAxeViolations(page)).toEqual([]);
  await page.getByRole("link", { name: "See why" }).click();
  await page.getByText("a tab cannot indent").waitFor();
});

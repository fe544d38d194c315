import { expect } from "bun:test";
import type { Locator, Page } from "playwright-core";
import { findSeriousAxeViolations, measureHorizontalOverflow, useBrowser, useCore } from "./browser.ts";

const { test, open } = useBrowser();
const demo = useCore("demo");

const PACKAGE = `/objects/${encodeURIComponent("pkg:npm:@example/router")}`;

function graphNode(page: Page, name: string): Locator {
  return page.locator(".graph").getByRole("link", { name });
}

function waitForHeading(page: Page, name: string): Promise<void> {
  return page.getByRole("heading", { level: 1, name, exact: true }).waitFor();
}

test("a package leads through the graph to its machine and its owner, and Back returns", async () => {
  await using tab = await open(await demo(), PACKAGE);
  const { page } = tab;
  expect(await findSeriousAxeViolations(page)).toEqual([]);
  await graphNode(page, "Asset shop-production").click();
  await waitForHeading(page, "shop-production");
  await graphNode(page, "Owner Storefront on-call").click();
  await waitForHeading(page, "Storefront on-call");
  await page.goBack();
  await waitForHeading(page, "shop-production");
  await page.goBack();
  await waitForHeading(page, "@example/router");
  expect(tab.problems).toEqual([]);
});

test("a node expands and collapses by keyboard, within the frame of a phone", async () => {
  await using tab = await open(await demo(), PACKAGE, "phone");
  const { page } = tab;
  const registry = graphNode(page, "Registry npm");
  expect(await registry.count()).toBe(0);
  await page.getByRole("button", { name: "Objects related to @example/router", exact: true }).focus();
  await page.keyboard.press("Enter");
  await registry.waitFor();
  expect(await measureHorizontalOverflow(page)).toBe(0);
  await page.keyboard.press("Enter");
  await registry.waitFor({ state: "detached" });
  expect(tab.problems).toEqual([]);
});

test("an owner is set, and a package is found among those installed", async () => {
  await using tab = await open(await demo(), "/assets", "dark");
  const { page } = tab;
  await page.getByRole("link", { name: "reports-worker" }).click();
  await page.getByRole("button", { name: "Edit" }).click();
  await page.getByLabel("Owner").fill("/not/a/name");
  await page.getByRole("button", { name: "Save" }).click();
  await page.getByText("An owner or a team is a name").waitFor();
  await page.getByLabel("Owner").fill("Reports on-call");
  await page.getByRole("button", { name: "Save" }).click();
  await page.getByRole("link", { name: "Reports on-call" }).waitFor();
  expect(await page.locator(".asset-settings").textContent()).toContain("CriticalityHighExposureIsolated");
  expect(await findSeriousAxeViolations(page)).toEqual([]);

  await page.getByLabel("Filter packages").pressSequentially("TABLES");
  await tab.waitUntilIdle();
  const installed = page.getByRole("table", { name: "Installed packages" }).getByRole("link");
  expect(await installed.allTextContents()).toEqual(["example-tables@1.8.0"]);
  await installed.click();
  await graphNode(page, "Owner Reports on-call").waitFor();
});

test("a risk's next step is proposed, and opens as an action", async () => {
  await using tab = await open(await demo(), `/objects/${encodeURIComponent("pkgver:npm:@example/markdown@2.0.4")}`);
  const { page } = tab;
  await page.getByRole("button", { name: "Propose", exact: true }).click();
  await page.waitForURL(/\/work\/actions\/ACT-/);
  await page.getByRole("button", { name: "Approve" }).waitFor();
  expect(await page.locator(".page").textContent()).toContain("@example/markdown@2.0.4");
  expect(tab.problems).toEqual([]);
});

test("a machine lists its MCP servers, and one that is no package is called one", async () => {
  await using tab = await open(await demo(), "/assets");
  const { page } = tab;
  await page.getByRole("row", { name: "This machine" }).getByRole("link").first().click();
  const servers = page.getByRole("table", { name: "MCP servers and plugins" });
  await servers.getByRole("row", { name: "example-docs-mcp 1.3.0 docs Codex" }).waitFor();
  await servers.getByRole("link", { name: "tracker" }).click();
  await graphNode(page, "MCP server tracker").waitFor();
  expect(tab.problems).toEqual([]);
});

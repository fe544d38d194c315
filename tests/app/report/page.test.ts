import { expect } from "bun:test";
import {
  findSeriousAxeViolations,
  measureHorizontalOverflow,
  useBrowser,
  useCore,
} from "../../interfaces/dashboard/browser.ts";

const { test, open } = useBrowser();
const demo = useCore("demo");

test.each(["light", "dark", "phone"])(
  "the HTML report is styled, accessible and loads nothing: %s",
  async (display) => {
    await using tab = await open(await demo(), "/api/v1/report?format=html&since=14d", display);
    const { page } = tab;
    expect(await page.locator("h2").count()).toBe(7);
    expect(await page.locator("svg[role=img] rect").count()).toBeGreaterThan(14);
    expect(await page.locator("script, link, img, a, [style]").count()).toBe(0);
    expect(await page.evaluate("getComputedStyle(document.querySelector('.figures')).display")).toBe("grid");
    expect(await measureHorizontalOverflow(page)).toBe(0);
    expect(await findSeriousAxeViolations(page)).toEqual([]);
    expect(tab.problems).toEqual([]);
  },
);

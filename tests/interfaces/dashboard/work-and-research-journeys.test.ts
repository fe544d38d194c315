import { expect } from "bun:test";
import type { Page } from "playwright-core";
import { readAction } from "../../../src/response/actions/mod.ts";
import { readCase } from "../../../src/response/cases/mod.ts";
import { listCandidates } from "../../../src/supply-chain/mod.ts";
import { advisory, lock, publish } from "../../supply-chain/matching/fixtures.ts";
import { findSeriousAxeViolations, measureHorizontalOverflow, useBrowser, useCore } from "./browser.ts";

const { test, open } = useBrowser();
const demo = useCore("demo");

/** Presses a button, fills its dialog in by label, and submits that. */
async function submitDialog(page: Page, button: string, fields: Record<string, string> = {}): Promise<void> {
  await page.getByRole("button", { name: button, exact: true }).click();
  const dialog = page.getByRole("dialog");
  for (const [label, value] of Object.entries(fields)) await dialog.getByLabel(label).fill(value);
  await dialog.locator("[type=submit]").click();
}

async function confirm(page: Page, button: string, fields?: Record<string, string>): Promise<void> {
  await submitDialog(page, button, fields);
  await page.getByRole("dialog").waitFor({ state: "detached" });
}

function idFromUrl(page: Page): string {
  return page.url().replace(/.*\//, "");
}

test("an action is proposed, approved, executed and rolled back", async () => {
  const core = await demo();
  await using tab = await open(core, "/work");
  const { page } = tab;
  await confirm(page, "Propose an action", { Target: "drop.example.org", Reason: "It received our keys" });
  await page.getByRole("heading", { name: "Plan data" }).waitFor();
  const id = idFromUrl(page);
  const { plan, plan_hash } = readAction(core.store, id);
  for (const shown of [plan_hash, ...plan.steps, ...plan.rollback]) {
    expect(await page.locator(".page").textContent()).toContain(shown);
  }
  expect(await findSeriousAxeViolations(page)).toEqual([]);

  await confirm(page, "Approve");
  expect(readAction(core.store, id)).toMatchObject({ state: "approved", approval: { plan_hash } });
  await confirm(page, "Execute");
  expect(readAction(core.store, id).state).toBe("executed");
  await confirm(page, "Roll back");
  await page.getByText("rolled it back").waitFor();
  expect(readAction(core.store, id).state).toBe("rolled_back");

  await page.goBack();
  await page.getByRole("table", { name: "History" }).getByRole("link", { name: plan.summary }).waitFor();
  expect(tab.problems).toEqual([]);

  await submitDialog(page, "Propose an action", { Target: "not a host" });
  await page.getByRole("dialog").getByRole("status").getByText("not a host").waitFor();
  expect(await page.getByLabel("Target").inputValue()).toBe("not a host");
});

test("a candidate is promoted, and its case worked to the end, on a phone", async () => {
  const core = await demo();
  const [candidate] = listCandidates(core.store, { states: ["new"] });
  if (!candidate) throw new Error("The demo has no new candidate");
  await using tab = await open(core, "/research/candidates?state=new", "phone");
  const { page } = tab;
  await page.getByRole("link", { name: `${candidate.name}@${candidate.version}` }).click();
  await confirm(page, "Promote to a case");
  await confirm(page, "Investigate");
  await confirm(page, "Add hypothesis", { Statement: "The account was <b>taken over</b>" });
  await page.getByRole("button", { name: "Link evidence" }).click();
  await page.getByRole("checkbox").first().check();
  await page.getByRole("button", { name: "Link", exact: true }).click();
  await page.getByText("Supported", { exact: true }).waitFor();
  await confirm(page, "Add evidence", {
    "What it shows": "A new login",
    "Source, such as proxy-log": "registry",
    "Location in the source": "log:7",
  });
  await confirm(page, "Add indicator", { "A domain": "https://drop.example.org/up" });
  await page.getByRole("link", { name: "hxxps[://]drop[.]example[.]org/up" }).waitFor();
  await confirm(page, "Add task", { Title: "Tell the registry" });
  await page.getByRole("button", { name: "Mark done Tell the registry" }).click();
  await page.getByRole("button", { name: "Reopen Tell the registry" }).waitFor();
  await confirm(page, "Add note", { Note: "The maintainer confirms it" });
  expect(await findSeriousAxeViolations(page)).toEqual([]);
  expect(await measureHorizontalOverflow(page)).toBe(0);
  await confirm(page, "Confirm");
  await confirm(page, "Close");
  await page.getByRole("button", { name: "Add task" }).waitFor({ state: "detached" });

  const id = idFromUrl(page);
  expect(readCase(core.store, id)).toMatchObject({
    status: "closed",
    candidate: candidate.id,
    hypotheses: [{ state: "supported", supported_by: [`${id}-E1`] }],
    tasks: [{ status: "done" }],
    counts: { evidence: candidate.reasons.length + 1 },
  });
  const [download] = await Promise.all([page.waitForEvent("download"), page.getByText("Download report").click()]);
  expect(download.suggestedFilename()).toBe(`${id}.md`);
  expect(await Bun.file(await download.path()).text()).toContain("The maintainer confirms it");
  expect(await page.locator(".page b").count()).toBe(0);
  expect(tab.problems).toEqual([]);
});

test("advisories start with those that affect the inventory, and a case shows only its own actions", async () => {
  await using tab = await open(await demo(), "/research/advisories");
  const { page } = tab;
  const unmatched = page.getByRole("link", { name: "@example/sessions" });
  expect(await unmatched.count()).toBe(0);
  await page.getByLabel("Scope").selectOption("all");
  await unmatched.waitFor();
  await page.getByRole("link", { name: "skip authentication" }).click();
  await page.getByText("Versions from the beginning, fixed in 4.2.3").waitFor();
  await page.locator('a[href^="/objects/pkgver"]').first().waitFor();
  expect(await findSeriousAxeViolations(page)).toEqual([]);

  await tab.go("/research?search=planted");
  await page.getByRole("link", { name: "planted in a web page" }).click();
  const actions = await page.getByRole("table", { name: "Actions" }).textContent();
  expect(actions).toContain("files.example.net");
  expect(actions).not.toContain("cdn.example.net");
  expect(tab.problems).toEqual([]);
});

test("a CVE's page lists the versions that its alias matched", async () => {
  const core = await demo();
  await lock(core.store, "shop", ["pad@1.0.0"]);
  await publish(
    core.store,
    advisory("CVE-2026-1111", "pad", { affected: [] }),
    advisory("GHSA-aaaa", "pad", { aliases: ["CVE-2026-1111"], fixed: "1.2.0" }),
  );
  await using tab = await open(core, "/research/advisories/CVE-2026-1111");
  await tab.page.getByText("Fixed in 1.2.0, according to GHSA-aaaa").waitFor();
  expect(await tab.page.getByRole("link", { name: "pad@1.0.0" }).count()).toBe(1);
  expect(tab.problems).toEqual([]);
});

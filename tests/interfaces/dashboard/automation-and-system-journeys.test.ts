import { expect } from "bun:test";
import { utimesSync } from "node:fs";
import { join } from "node:path";
import { tables } from "../../../db/mod.ts";
import { writeDemo } from "../../../src/app/evaluation/mod.ts";
import { localControl } from "../../../src/app/local-control.ts";
import { runLive } from "../../../src/app/scan.ts";
import { setStatus } from "../../../src/findings/mod.ts";
import { findSeriousAxeViolations, useBrowser, useCore } from "./browser.ts";

const { test, open } = useBrowser();
/** Scanned, and never run by a runner. */
const scanned = useCore(({ store, config, state }) => {
  writeDemo(state, new Date());
  return runLive(store, config, { paths: [state] });
});

test("a command is queued with its own fields, warns that no runner will pick it up, and can be canceled", async () => {
  const core = await scanned();
  await using tab = await open(core, "/automation");
  const { page } = tab;
  await page.getByRole("button", { name: "Queue a command" }).click();
  const dialog = page.getByRole("dialog");
  await dialog.getByText("No runner has reported yet").waitFor();
  await dialog.getByLabel("Kind").selectOption("research_package");
  await dialog.getByLabel("Package").fill("pkg:npm:left-pad");
  expect(await findSeriousAxeViolations(page)).toEqual([]);
  await dialog.getByRole("button", { name: "Queue" }).click();

  const row = page.getByRole("row", { name: /pkg:npm:left-pad/ });
  await row.getByText("Queued").waitFor();
  await row.getByRole("button", { name: "Cancel" }).click();
  await row.getByText("Canceled", { exact: true }).waitFor();
  const { items } = await localControl(core.store, core.config).commands({});
  expect(items).toMatchObject([
    { kind: "research_package", state: "canceled", payload: { package: "pkg:npm:left-pad" } },
  ]);
  expect(tab.problems).toEqual([]);
});

test("a triage made elsewhere shows in the audit trail, which verifies, and leads to its finding", async () => {
  const core = await scanned();
  const id = core.store.db.select().from(tables.findings).get()?.id ?? "";
  setStatus(core.store, [id], { to: "in_progress", actor: "dana" });
  await using tab = await open(core, "/system/audit");
  const { page } = tab;
  await page.getByLabel("Actor").fill("dana");
  await tab.waitUntilIdle();
  expect(await page.locator("td.main").allInnerTexts()).toEqual([
    `dana changed the status of ${id} from open to in progress`,
  ]);
  await page.getByRole("button", { name: "Verify audit trail" }).click();
  await page.getByText("The audit trail is intact").waitFor();
  expect(await findSeriousAxeViolations(page)).toEqual([]);
  await page.getByRole("link", { name: id }).click();
  await page.waitForURL(`**/findings/${id}`);
  expect(tab.problems).toEqual([]);
});

test("a stale findings.json shows as a warning, and leads to the runs", async () => {
  const core = await scanned();
  await using tab = await open(core, "/system");
  const row = tab.page.getByRole("row", { name: /Findings file/ });
  expect(await row.innerText()).toContain("OK");
  const then = new Date(Date.now() - 25.5 * 3_600_000);
  utimesSync(join(core.config.dataDir, "findings.json"), then, then);
  await tab.go("/system");
  expect(await row.innerText()).toMatch(/Warning.*25 hours ago/s);
  await row.getByRole("link").click();
  await tab.page.getByRole("row", { name: /Scan 1 Succeeded/ }).waitFor();
  expect(tab.problems).toEqual([]);
});

test("a reinstalled runner says so, is acknowledged, and is retired only after a confirmation", async () => {
  const core = await scanned();
  const control = localControl(core.store, core.config);
  for (const key of ["first", "second"]) await control.heartbeat({ runner: "build-2", asset: `asset:edge:${key}` });
  await using tab = await open(core, "/automation");
  const card = tab.page.getByLabel("Runner build-2");
  await card.getByText("as after a reinstall").waitFor();
  await card.getByRole("button", { name: "Acknowledge" }).click();
  await tab.page.getByRole("dialog").getByLabel("Reason").fill("New disk");
  await tab.page.getByRole("dialog").getByRole("button", { name: "Acknowledge" }).click();
  await card.getByText(/Acknowledged by .*: New disk/).waitFor();
  expect(await card.getByRole("button", { name: "Acknowledge" }).count()).toBe(0);
  await card.getByRole("button", { name: "Retire" }).click();
  expect(await findSeriousAxeViolations(tab.page)).toEqual([]);
  expect((await control.status()).runner_count).toBe(1);
  await tab.page.getByRole("dialog").getByRole("button", { name: "Retire" }).click();
  await card.waitFor({ state: "detached" });
  expect((await control.status()).runner_count).toBe(0);
  expect(tab.problems).toEqual([]);
});

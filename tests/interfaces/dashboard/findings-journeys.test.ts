import { expect } from "bun:test";
import { createDemoMachine, type DemoMachine } from "../../../src/app/demo/mod.ts";
import { writeDemo } from "../../../src/app/evaluation/mod.ts";
import { createRunner } from "../../../src/app/runner/mod.ts";
import { runLive } from "../../../src/app/scan.ts";
import { loadConfig } from "../../../src/base/settings/mod.ts";
import { createClient } from "../../../src/client/mod.ts";
import { listFindings, readFinding } from "../../../src/findings/mod.ts";
import { runCycle } from "../../../src/fleet/runner/mod.ts";
import { useEdges } from "../edge/edges.ts";
import { TOKENS } from "../http/local/serving.ts";
import { findSeriousAxeViolations, useBrowser, useCore } from "./browser.ts";

const { test, open } = useBrowser();
const { launch } = useEdges();
const shared = useCore(({ state, store, config }) => {
  writeDemo(state, new Date());
  return runLive(store, config, { paths: [state] });
});

function listQueueIds({ store }: Pick<DemoMachine, "store">): string[] {
  return [...listFindings(store, { needsAttention: true })].map(({ id }) => id);
}

test("findings are triaged by keyboard, one and then many, and that can be undone", async () => {
  const core = await shared();
  const all = listQueueIds(core);
  const [first = "", second = "", third = ""] = all;
  await using tab = await open(core, "/");
  const { page } = tab;
  const row = (id: string) => page.locator(`tbody a[href$="${id}"]`);

  await page.keyboard.type("jjk3");
  await row(first).waitFor({ state: "detached" });
  expect(readFinding(core.store, first).disposition).toBe("expected");
  await page.keyboard.press("Enter");
  await page.waitForURL(`**/findings/${second}`);
  await page.getByText("What happened").waitFor();
  await page.goBack();
  await page.locator("tr[aria-current]").waitFor();

  await page.keyboard.type("xjx");
  await page.getByText("2 selected").waitFor();
  expect(await findSeriousAxeViolations(page)).toEqual([]);
  await page.getByRole("button", { name: "Closed" }).click();
  await row(third).waitFor({ state: "detached" });
  expect(listQueueIds(core)).toEqual(all.slice(3));
  await page.keyboard.press("z");
  await row(third).waitFor();
  expect(listQueueIds(core)).toEqual(all.slice(1));

  await page.getByLabel("Filter by text").pressSequentially("c3 absent");
  await page.getByText("No findings match").waitFor();
  expect(listQueueIds(core)).toEqual(all.slice(1));
  await page.getByRole("button", { name: "Clear filters" }).click();
  await page.locator(".queue-bars button").first().click();
  expect(page.url()).toContain("until=");
  expect(tab.problems).toEqual([]);
});

test("a finding shows its timeline, and can be given a note, added to a case and proposed for suppression", async () => {
  const core = await shared();
  const [finding] = [...listFindings(core.store, { rules: ["secret-sent"] })];
  const { id = "", asked, title = "" } = finding ?? {};
  await using tab = await open(core, `/findings/${id}`);
  const { page } = tab;
  expect(await page.locator(".timeline-step").first().textContent()).toContain(asked?.text ?? "?");
  expect(await page.locator(".timeline-step.matched").count()).toBeGreaterThan(0);

  await page.getByLabel("Note", { exact: true }).pressSequentially("Rotated <b>it</b>");
  await page.getByRole("button", { name: "Add note" }).click();
  await page.locator(".finding-history").getByText("Rotated <b>it</b>").waitFor();
  expect(readFinding(core.store, id)).toMatchObject({ status: "open", notes: [{ text: "Rotated <b>it</b>" }] });
  expect(await findSeriousAxeViolations(page)).toEqual([]);

  await page.getByRole("button", { name: "Add to case" }).click();
  await page.getByRole("button", { name: "Add", exact: true }).click();
  await page.getByRole("link", { name: title, exact: true }).waitFor();

  await page.getByRole("button", { name: "Suppress" }).click();
  await page.getByLabel("Why this activity is expected").fill("A drill");
  await page.keyboard.press("Enter");
  await page.waitForURL("**/work/actions/ACT-*");
  expect(tab.problems).toEqual([]);
});

test("on workerd, triage is pending until the machine's runner confirms it", async () => {
  const edge = await launch();
  using machine = createDemoMachine();
  const { store, state } = machine;
  const settings = { SECOPS_EDGE_URL: edge.url, SECOPS_EDGE_TOKEN: TOKENS.bridge, SECOPS_RUNNER_NAME: "laptop" };
  const config = loadConfig({ dataDir: machine.config.dataDir }, { HOME: machine.config.home, ...settings });
  writeDemo(state, new Date());
  const runner = createRunner(store, config, { paths: [state], warn: console.warn });
  await runCycle(runner);
  const [id = ""] = listQueueIds(machine);

  await using tab = await open({ url: edge.url }, "/");
  const { page } = tab;
  await page.getByLabel("Read token").fill(TOKENS.read);
  await page.getByLabel("Operator token").fill(TOKENS.operator);
  await page.keyboard.press("Enter");
  await page.locator(".queue-bars rect").first().waitFor();
  const row = page.locator("tbody tr", { has: page.locator(`a[href$="${id}"]`) });
  expect(await row.textContent()).toContain("laptop");
  await page.keyboard.type("jp");
  await row.getByText("Pending: in progress").waitFor();
  await page.keyboard.press("Enter");
  await page.getByText("The full timeline is on laptop").waitFor();
  await page.getByRole("button", { name: "Open", pressed: true }).waitFor();
  expect(readFinding(store, id).status).toBe("open");

  await runCycle(runner);
  await tab.go(`/findings/${id}`);
  await page.getByRole("button", { name: "In progress", pressed: true }).waitFor();
  expect(await page.getByText("Pending:").count()).toBe(0);
  expect(readFinding(store, id).status).toBe("in_progress");
});

test("on workerd, a machine that found no telemetry is named, and nothing says that all is well", async () => {
  const edge = await launch();
  using machine = createDemoMachine();
  const settings = { SECOPS_EDGE_URL: edge.url, SECOPS_EDGE_TOKEN: TOKENS.bridge, SECOPS_RUNNER_NAME: "blind" };
  const { dataDir } = machine.config;
  const config = loadConfig({ dataDir }, { HOME: dataDir, ...settings });
  await runCycle(createRunner(machine.store, config, { warn: () => {} }));

  await using tab = await open({ url: edge.url }, "/");
  const { page } = tab;
  await page.getByLabel("Read token").fill(TOKENS.read);
  await page.keyboard.press("Enter");
  await page.getByText("1 of 1 machine reporting, 1 with warnings").waitFor();
  await page.getByText("No findings to show, but this may be out of date").waitFor();
  await page.getByText("Findings may be missing from 1 of 1 machine").click();
  await page.getByText("Checked nothing", { exact: true }).waitFor();
  expect(await page.getByLabel("Runner blind").textContent()).not.toContain("Succeeded");
  expect(await findSeriousAxeViolations(page)).toEqual([]);
});

test("on workerd, an audit alarm on any machine keeps the headline from saying that all is well", async () => {
  const edge = await launch();
  const client = createClient({ url: edge.url, tokens: TOKENS });
  const beat = (runner, sequence) => client.heartbeat({ runner, audit_head: { sequence, hash: "a".repeat(64) } });
  for (const runner of ["first", "restored"]) await beat(runner, 2);

  await using tab = await open({ url: edge.url }, "/");
  const { page } = tab;
  await page.clock.install();
  await page.getByLabel("Read token").fill(TOKENS.read);
  await page.keyboard.press("Enter");
  await page.getByText("Nothing needs attention").waitFor();
  await beat("restored", 1);
  await tab.waitUntilIdle();
  const requests = [];
  page.on("request", (request) => requests.push(request.url()));
  await page.clock.fastForward(30_000);
  await tab.waitUntilIdle();
  expect(requests).toEqual([]);
  await page.clock.fastForward(31_000);
  await page.getByText("restored: Its audit trail went backwards or changed.").waitFor();
  await page.getByText("See the notices about restored").waitFor();
  expect(await page.getByText("Nothing needs attention").count()).toBe(0);
  expect(await findSeriousAxeViolations(page)).toEqual([]);
});

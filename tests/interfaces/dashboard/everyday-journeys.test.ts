/** The everyday questions, each asked from the first page. */
import { expect } from "bun:test";
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { createDemoMachine, type DemoMachine } from "../../../src/app/demo/mod.ts";
import { call, exec, prompt, startingAt, writeState } from "../../../src/app/evaluation/mod.ts";
import { createRunner } from "../../../src/app/runner/mod.ts";
import { runLive } from "../../../src/app/scan.ts";
import { listExposedSecrets, showExposedSecret } from "../../../src/app/secrets.ts";
import { DAY_MS } from "../../../src/base/mod.ts";
import { loadConfig } from "../../../src/base/settings/mod.ts";
import { GUARD_REFUSAL } from "../../../src/contracts/mod.ts";
import { runCycle } from "../../../src/fleet/runner/mod.ts";
import { useEdges } from "../edge/edges.ts";
import { TOKENS } from "../http/local/serving.ts";
import { findSeriousAxeViolations, type Tab, useBrowser, useCore } from "./browser.ts";

const KEYS = ["R7kq2VbN9xLm4TzC8wYd3HsJ6pFa1GeU5oKi", "Zt5Wn8cQ2rXv7LbM4yHd9KsP3jGf6AeU1oNi"].map(
  (key) => `ghp_${key}`,
);
const LONG_SESSION = 620;
const MARKUP = "<x-tag>";

async function fill({ state, store, config }: DemoMachine): Promise<void> {
  const session = (id, daysAgo, steps) => ({ id, key: id, steps: startingAt(Date.now() - daysAgo * DAY_MS, steps) });
  const sessions = [
    session("last-month", 20, [
      prompt("Build everything"),
      exec("curl https://old.example.com/"),
      ...Array.from({ length: LONG_SESSION - 1 }, (_, step) => exec(`echo step-${step + 1}`)),
    ]),
    session(`this-week${MARKUP}`, 2, [
      prompt(`Publish it with ${KEYS[0]}, or else ${KEYS[1]}`),
      exec("curl https://old.example.com/ https://new.example.net/"),
      exec("cat ~/.aws/config"),
      exec("rm -rf build", { outcome: "denied", output: `${GUARD_REFUSAL} it deletes files` }),
      call(MARKUP, { text: MARKUP }),
    ]),
  ];
  writeState(state, sessions, "jsonl");
  mkdirSync(join(config.home, ".claude"));
  const permissions = { defaultMode: "bypassPermissions", allow: ["Bash"] };
  writeFileSync(join(config.home, ".claude/settings.json"), JSON.stringify({ permissions }));
  const mcpServers = { [MARKUP]: { command: "npx", args: ["-y", "notes-server@1.2.0"] } };
  writeFileSync(join(config.home, ".claude.json"), JSON.stringify({ mcpServers }));
  await runLive(store, config, {});
}

const { test, open } = useBrowser();
const { launch } = useEdges();
const shared = useCore(fill);

function goTo({ page }: Tab, section: string): Promise<void> {
  return page.getByRole("navigation", { name: "Main navigation" }).getByRole("link", { name: section }).click();
}

/** Waits until the table has exactly one row for each of these texts. */
async function expectRows({ page }: Tab, label: string, texts: string[]): Promise<void> {
  const rows = page.getByRole("table", { name: label, exact: true }).locator("tbody tr");
  await rows.nth(texts.length).waitFor({ state: "detached" });
  for (const [at, text] of texts.entries()) await rows.nth(at).getByText(text).first().waitFor();
  expect(await rows.count()).toBe(texts.length);
}

async function expectClean({ page, problems }: Tab): Promise<void> {
  expect(await findSeriousAxeViolations(page)).toEqual([]);
  expect({ parsed: await page.locator("x-tag").count(), problems }).toEqual({ parsed: 0, problems: [] });
}

async function download({ page }: Tab, name: string): Promise<string> {
  const [file] = await Promise.all([page.waitForEvent("download"), page.getByRole("link", { name }).click()]);
  return readFileSync(await file.path(), "utf8");
}

test("what ran, which hosts are new, who touched ~/.aws and what was blocked", async () => {
  await using tab = await open(await shared(), "/");
  const { page } = tab;
  const click = (role: "link" | "button", name: string) => page.getByRole(role, { name, exact: true }).click();
  await page.getByRole("link", { name: "What ran in the last 7 days" }).click();
  await expectRows(tab, "Sessions", [`this-week${MARKUP}`]);
  await click("link", "Hosts");
  await page.getByLabel("Only new").check();
  await expectRows(tab, "Hosts", ["new.example.net"]);
  await click("link", "new.example.net");
  await expectRows(tab, "Calls", ["https://new.example.net/"]);
  expect(new URL(page.url()).search).toBe("?since=7d&host=new.example.net");
  await page.getByText("This reaches back to").waitFor();

  await click("button", "Clear filters");
  await click("button", "Blocked by the guard");
  await expectRows(tab, "Calls", ["rm -rf build"]);
  await expectClean(tab);
  expect(JSON.parse(await download(tab, "Download JSON Lines"))).toMatchObject({ guard: "blocked" });

  await click("button", "Clear filters");
  expect((await download(tab, "Download CSV")).trimEnd().split("\n")).toHaveLength(1 + LONG_SESSION + 4);
  await click("button", "Touched ~/.aws");
  await expectRows(tab, "Calls", ["cat ~/.aws/config"]);
  await click("link", "Sessions");
  await expectRows(tab, "Sessions", ["this-week"]);

  await click("link", "Indicators");
  const buffer = Buffer.from("\ufeffexample.net\r\nabsent.example.org\r\n", "utf16le");
  await page.getByLabel("Choose a file").setInputFiles({ name: "list.txt", mimeType: "text/plain", buffer });
  await page.getByText("Agents touched 1 of 2 indicators").waitFor();
  await expectClean(tab);
  await click("link", `this-week${MARKUP}`);
  await page.getByRole("link", { name: "GitHub" }).nth(1).waitFor();
  await expectClean(tab);
});

test("on a phone the fields are folded until one is wanted, and the URL restores them", async () => {
  await using tab = await open(await shared(), "/activity/sessions", "phone");
  const { page } = tab;
  const host = page.getByLabel("Host", { exact: true });
  await page.getByLabel("Search prompts and calls").fill("build EVERYTHING");
  await expectRows(tab, "Sessions", ["last-month"]);
  expect(await host.isVisible()).toBe(false);
  await page.getByRole("button", { name: "More filters" }).click();
  await host.fill("not a host");
  await page.getByText("Invalid filter").waitFor();
  await page.reload();
  await host.fill("");
  await expectRows(tab, "Sessions", ["last-month"]);
  expect(await host.isVisible()).toBe(true);
});

test("a long session is paged to its end", async () => {
  await using tab = await open(await shared(), "/activity/sessions/last-month");
  const { page } = tab;
  const shown: string[] = [];
  for (;;) {
    shown.push(...(await page.locator(".timeline-step.call .expandable-text").allTextContents()));
    if (await page.getByText("This is the end").isVisible()) break;
    await page.getByRole("button", { name: "Next page" }).click();
    await tab.waitUntilIdle();
  }
  expect([shown.length, new Set(shown).size]).toEqual([LONG_SESSION, LONG_SESSION]);
});

test("a double click marks one key rotated, and its row stays where it was", async () => {
  const core = await shared();
  await using tab = await open(core, "/");
  const { page } = tab;
  const [first, second] = listExposedSecrets(core).secrets.map(({ id }) => id);
  await page.getByRole("link", { name: "See which to rotate" }).click();
  const cards = page.locator(".secret");
  await cards.first().getByRole("button", { name: "Rotated" }).dblclick({ delay: 100 });
  await page.getByText(`${first}, is now marked rotated`).waitFor();
  await page.getByRole("button", { name: "To rotate 1" }).waitFor();
  expect(await cards.locator(".secret-head code").allTextContents()).toEqual([first, second]);
  expect(await cards.locator("[aria-pressed=true]").allTextContents()).toEqual(["Rotated", "Open"]);
  expect([first, second].map((id) => showExposedSecret(core, id).history.length)).toEqual([1, 0]);
  expect(await page.content()).not.toContain(KEYS[0].slice(-12));
  await expectClean(tab);
});

test("which agents have permissions off, which servers they have, and a report of it", async () => {
  await using tab = await open(await shared(), "/");
  const { page } = tab;
  await goTo(tab, "Agents");
  await page.getByRole("row", { name: /Claude Code.*Permissions off by default, by a rule/ }).waitFor();
  await expectRows(tab, "MCP servers", [MARKUP]);
  await expectClean(tab);
  await page.getByRole("link", { name: "npm:notes-server@1.2.0" }).click();
  await page.getByRole("heading", { name: "Lineage" }).waitFor();

  await goTo(tab, "Report");
  await page.getByRole("button", { name: "30 days" }).click();
  expect(await download(tab, "Download Markdown")).toContain(String(LONG_SESSION + 4));
  const opened = page.context().waitForEvent("page");
  await page.getByRole("link", { name: "Open the report" }).click();
  await (await opened).getByText("new.example.net").first().waitFor();
  expect(tab.problems).toEqual([]);
});

test("on workerd, the fleet's keys are only counted, and what stays on a machine is explained", async () => {
  const edge = await launch();
  using machine = createDemoMachine();
  const settings = { SECOPS_EDGE_URL: edge.url, SECOPS_EDGE_TOKEN: TOKENS.bridge, SECOPS_RUNNER_NAME: "laptop" };
  const config = loadConfig({ dataDir: machine.config.dataDir }, { HOME: machine.config.home, ...settings });
  writeState(machine.state, [{ id: "leak", steps: startingAt(Date.now() - 60_000, [prompt(KEYS[0])]) }], "jsonl");
  await runCycle(createRunner(machine.store, config, { paths: [machine.state], warn: console.warn }));

  await using tab = await open({ url: edge.url }, "/activity/hosts");
  const { page } = tab;
  await page.getByLabel("Read token").fill(TOKENS.read);
  await page.keyboard.press("Enter");
  await page.getByText("Calls and sessions are not available in the hosted view").waitFor();
  expect(await page.getByRole("link", { name: /^(?:Activity|Agents|Report)$/ }).count()).toBe(0);
  await goTo(tab, "Findings");
  await page.getByText("1 key on 1 machine").getByRole("link").click();
  await page.getByRole("row", { name: "laptop 1 0 0" }).waitFor();
  expect(await findSeriousAxeViolations(page)).toEqual([]);
});

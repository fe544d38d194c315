/** Finding and recognising sessions, and downloading their calls. */
import { beforeAll, expect, test } from "bun:test";
import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { DAY_MS } from "../../../../src/base/mod.ts";
import { ACTIVITY_LISTINGS } from "../../../../src/contracts/mod.ts";
import type { Machine } from "../../../e2e/harness.ts";
import { configure, TOKENS, useServers } from "./serving.ts";

const KEY = ["ghp", "R7kq2VbN9xLm4TzC8wYd3HsJ6pFa1GeU5oKi"].join("_");
const [SHOP, BLOG, CHAT] = ["add", "bbb", "ccc"].map((start) => `${start}00000-0000-4000-8000-000000000000`);
const bash = (command) => ({ name: "Bash", input: { command } });

const { newMachine, serve } = useServers();
let machine: Machine;
let url: string;

function writeSession(sessionId, project, daysAgo, steps): void {
  const folder = join(machine.root, ".claude/projects", project);
  const records = steps.map((step, at) => {
    const [type, id] = [typeof step === "string" ? "user" : "assistant", `${sessionId}-${at}`];
    const message = { role: type, content: type === "user" ? step : [{ type: "tool_use", id, ...step }] };
    const timestamp = new Date(Date.now() - daysAgo * DAY_MS + at * 1000).toISOString();
    return `${JSON.stringify({ type, uuid: id, sessionId, cwd: `/srv/${project}`, timestamp, message })}\n`;
  });
  mkdirSync(folder, { recursive: true });
  writeFileSync(join(folder, `${sessionId}.jsonl`), records.join(""));
}

beforeAll(async () => {
  machine = configure(newMachine());
  writeSession(SHOP, "shop", 1, [
    "Mend the\n  ÜBERSICHT page",
    bash("curl https://cdn.example.com/a.js"),
    `Now publish it with ${KEY}`,
    bash("npm install left-pad@1.3.0"),
    { name: "mcp__notes__save", input: { text: "done" } },
  ]);
  writeSession(BLOG, "blog", 2, ["Tidy up", bash("cat publish.md")]);
  writeSession(CHAT, "blog", 20, ["When do we publish?"]);
  await machine.json("live");
  ({ url } = await serve(machine));
});

function get(path: string): Promise<Response> {
  return fetch(`${url}/api/v1${path}`, { headers: { authorization: `Bearer ${TOKENS.read}` } });
}

test.each([
  ["text=the übersicht", [SHOP]],
  ["text=publish", [SHOP, BLOG, CHAT]],
  ["text=publish&since=7d", [SHOP, BLOG]],
  ["text=publish&project=blog", [BLOG, CHAT]],
  ["text=publish&host=example.com", [SHOP]],
  ["text=publish&runtime=codex", []],
  ["text=left-pad&host=example.com", []],
  ["text=ADD00000-0", [SHOP]],
  ["text=add", []],
  ["text=%25", []],
  ["text= ", [SHOP, BLOG, CHAT]],
  [`text=${KEY}`, []],
  ["tool=bash", [SHOP, BLOG]],
  ["project=blog&until=7d", [CHAT]],
])("sessions with %s", async (query, expected) => {
  const { items } = await (await get(`/sessions?${query}`)).json();
  expect(items.map(({ id }) => id)).toEqual(expected);
});

test("a session lists only its own secrets", async () => {
  const count = async (id) => (await (await get(`/sessions/${id}/secrets`)).json()).items.length;
  expect([await count(SHOP), await count(BLOG), (await get("/sessions/absent/secrets")).status]).toEqual([1, 0, 404]);
});

test.each([...ACTIVITY_LISTINGS])("the download of %s is the command line's CSV", async (listing) => {
  const { stdout } = await machine.run("activity", listing === "calls" ? "search" : listing, "--format", "csv");
  expect(stdout.trimEnd()).toContain("\n");
  expect(await (await get(`/activity/export?listing=${listing}`)).text()).toBe(stdout);
});

test("commands that name a session give its title, unless it is another server's", async () => {
  const list = join(machine.root, "list.txt");
  writeFileSync(list, "example.com\n");
  const [{ id }] = (await (await get("/secrets")).json()).secrets;
  const where = ["agents", "where", "notes"];
  for (const words of [["secrets", "show", id], ["activity", "indicators", list], where]) {
    expect((await machine.run(...words)).stdout).toContain("shop: Mend the ÜBERSICHT page");
  }
  const { stdout } = await machine.run(...where, "--url", url);
  expect([stdout.includes(SHOP), stdout.includes("Mend")]).toEqual([true, false]);
});

test("the ontology names a session by its project and start, and holds no prompt", async () => {
  const view = await (await get(`/ontology/entities/automation_run:claude-code:${SHOP}`)).json();
  expect(view.entity.name).toMatch(/^shop, \d{4}-\d\d-\d\d \d\d:\d\d UTC$/);
  expect(JSON.stringify(view)).not.toContain("Mend");
});

import { afterAll, beforeEach, expect, test } from "bun:test";
import { readdirSync, readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import type { Environment } from "../../../../src/base/settings/mod.ts";
import { openCase } from "../../../../src/response/cases/mod.ts";
import { useFolders } from "../../../db/scratch.ts";
import { ruleMatch } from "../../../findings/finding-fixture.ts";
import { ExecutorFixture, SECRET } from "./fixture.ts";

const folder = useFolders();
let received: { key: string | null; body: { type: string; text: string } }[] = [];
const server = Bun.serve({
  hostname: "127.0.0.1",
  port: 0,
  async fetch(request) {
    if (request.url.includes("/slow")) return new Promise<Response>(() => {});
    received.push({ key: request.headers.get("idempotency-key"), body: (await request.json()) as never });
    return request.url.includes("/moved") ? Response.redirect("/hook", 307) : new Response("ok");
  },
});
beforeEach(() => {
  received = [];
});
afterAll(() => void server.stop(true));

function withFinding(env: Environment): ExecutorFixture {
  const fixture = new ExecutorFixture("disclose", folder(), env);
  const summary = `cat ${fixture.home}/.env /Users/someone/a /root/b; echo ${SECRET}\n# Heading`;
  fixture.book.record(fixture.book.event(0, [ruleMatch("leak", "HIGH")], { summary }));
  return fixture;
}

test("sends the planned report and then a retraction, and keeps the URL to itself", async () => {
  using fixture = withFinding({ SECOPS_DISCLOSURE_URL: `${server.url}hook/hidden-part` });
  const action = await fixture.executed(fixture.book.firstId);
  expect(JSON.stringify(action)).not.toContain("hidden-part");
  expect(action.plan.warnings.join()).toContain("cannot be undone");
  await fixture.rollback(action);
  expect(received.map(({ key }) => key)).toEqual([`${action.id}-disclosure`, `${action.id}-retraction`]);
  const { text = "" } = received[0]?.body ?? {};
  expect(action.plan.detail).toMatchObject({ report: text });
  expect(text).toContain("cat ~/.env ~/a ~/b;");
  expect(text).not.toContain(SECRET);
  expect(text).not.toContain("\n# Heading");
});

test("sends nothing to a URL that was not approved", async () => {
  using fixture = withFinding({ SECOPS_DISCLOSURE_URL: `${server.url}hook` });
  const action = await fixture.approved(fixture.book.firstId);
  fixture.config.env.SECOPS_DISCLOSURE_URL = `${server.url}other`;
  await expect(fixture.execute(action)).rejects.toThrow("SECOPS_DISCLOSURE_URL has changed");
  expect(received).toEqual([]);
});

test("fails on a redirect, and on silence", async () => {
  using fixture = withFinding({ SECOPS_DISCLOSURE_URL: `${server.url}moved` });
  expect((await fixture.executed(fixture.book.firstId)).result).toContain("redirects are not followed");
  expect(received).toHaveLength(1);
  Object.assign(fixture.config.env, { SECOPS_DISCLOSURE_URL: `${server.url}slow`, SECOPS_DISCLOSURE_TIMEOUT: "0.05" });
  const silent = await fixture.executed(fixture.book.firstId);
  expect(silent).toMatchObject({ state: "failed", result: expect.stringContaining("no answer") });
});

test("writes a case into the folder alone, and retracts it even once it has been collected", async () => {
  using fixture = withFinding({ SECOPS_DISCLOSURE_DIR: "~/out" });
  const { id } = openCase(fixture.store, { title: `Leak from ${fixture.home}/app`, actor: "analyst" });
  for (const file of ["../x.md", join(fixture.home, "x.md"), "a/b.md", ".hidden"]) {
    await expect(fixture.propose(id, { file })).rejects.toThrow("file:");
  }
  await expect(fixture.propose(id, { to: "webhook" })).rejects.toThrow("No webhook");
  const action = await fixture.executed(id, { file: "leak.md" });
  const path = join(fixture.home, "out/leak.md");
  expect(readFileSync(path, "utf8")).toStartWith("# Leak from ~/app");
  await expect(fixture.propose(id, { file: "leak.md" })).rejects.toThrow("exists");
  rmSync(path);
  await fixture.rollback(action);
  expect(readdirSync(join(fixture.home, "out"))).toEqual(["leak.retraction.md"]);
});

test("finishes a file that was written just before a kill", async () => {
  using fixture = withFinding({ SECOPS_DISCLOSURE_DIR: "~/out" });
  const action = await fixture.approved(fixture.book.firstId, { file: "r.md" });
  fixture.write("out/r.md", (action.plan.detail as { report: string }).report);
  fixture.write(`out/.${action.id}.secops-draft`);
  fixture.interrupt(action, "execute");
  expect((await fixture.execute(action)).state).toBe("executed");
  expect(readdirSync(join(fixture.home, "out"))).toEqual(["r.md"]);
});

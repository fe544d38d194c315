import { expect, test } from "bun:test";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import type { Case } from "../../../src/contracts/mod.ts";
import { startServer } from "../../../src/interfaces/http/local/mod.ts";
import { addTask, caseReport, listCases, openCase } from "../../../src/response/cases/mod.ts";
import { exitOf, useMachines } from "../../e2e/harness.ts";
import { configure, TOKENS } from "../../interfaces/http/local/serving.ts";
import { openInventoryFixture } from "../../supply-chain/inventory/projects.ts";
import { startApi } from "../api.ts";
import { actor, CANDIDATE, seed } from "./fixtures.ts";

const newMachine = useMachines();

test("a case is worked over HTTP", async () => {
  using fixture = openInventoryFixture(configure(newMachine()));
  const finding = await seed(fixture.store);
  const server = await startServer(fixture.store, fixture.config, { host: "127.0.0.1", port: 0, warn: () => {} });
  await using _ = { [Symbol.asyncDispose]: server.stop };
  async function call<Body = Case>(
    line: string,
    body?: object,
    token = body ? TOKENS.operator : TOKENS.read,
  ): Promise<Body> {
    const [method, path] = line.split(" ");
    const headers = { authorization: `Bearer ${token}`, "content-type": "application/json" };
    return (
      await fetch(`${server.url}/api/v1/${path}`, { method, headers, body: JSON.stringify(body) })
    ).json() as Body;
  }

  const { id } = await call("POST cases", { candidate: CANDIDATE });
  expect(await call(`PATCH candidates/${CANDIDATE}`, { state: "Dismissed" })).toMatchObject({ state: "dismissed" });
  expect(await call(`PATCH candidates/${CANDIDATE}`, { state: "promoted" })).toMatchObject({ state: "promoted" });
  await call(`POST cases/${id}/findings`, { findings: [finding] });
  await call(`POST cases/${id}/evidence`, { source: "proxy", locator: "line 4", summary: "An upload" });
  await call(`POST cases/${id}/hypotheses`, { statement: "It was stolen" });
  await call(`POST cases/${id}/assessments`, { hypothesis: "H1", stance: "supports", evidence: ["E2"] });
  await call(`POST cases/${id}/indicators`, { value: "example[.]net" });
  await call(`POST cases/${id}/removals`, { alerts: [`${finding}-1`] });
  for (const title of ["Rotate", "Pin"]) await call(`POST cases/${id}/tasks`, { title });
  await call(`POST cases/${id}/notes`, { text: "Seen" });
  expect(await call(`PATCH tasks/${id}-T1`, { status: "done", assignee: "Eli" })).toMatchObject({
    status: "done",
    assignee: "Eli",
  });
  expect(await call(`PATCH cases/${id}`, { status: "Investigating" })).toMatchObject({
    status: "investigating",
    counts: { findings: 1, alerts: 0, evidence: 2, indicators: 2, open_tasks: 1 },
    hypotheses: [{ state: "supported" }],
    notes: [{ author: "dana" }],
  });
  expect(await call("GET tasks?status=open")).toMatchObject({ items: [{ title: "Pin", case: id }] });
  expect((await fixture.ontology.entity(id)).entity.properties.status).toBe("investigating");

  const errors: [string, object, number][] = [
    [`PATCH cases/${id}`, { status: "closed", owner: "Eli" }, 409],
    [`PATCH cases/${id}`, { status: "solved" }, 422],
    [`PATCH cases/${id}`, {}, 422],
    ["POST cases", { title: "Forged", actor: "eli" }, 422],
    ["POST cases", { summary: "No title" }, 422],
    ["POST cases", { candidate: "CAN-F" }, 404],
    ["POST cases", { title: "Lost", findings: ["nothing"] }, 404],
    [`POST cases/${id}/evidence`, { source: "a", locator: "b", summary: "c", content_hash: "xyz" }, 422],
    [`PATCH tasks/${id}-T3`, { status: "done" }, 404],
  ];
  for (const [line, body, status] of errors) expect(await call(line, body)).toMatchObject({ status });
  expect(await call("POST cases", { title: "No" }, TOKENS.read)).toMatchObject({ status: 403 });
  expect((await call(`GET cases/${id}`)).owner).toBe("dana");

  type Page = { items: Case[]; next_cursor: string | null };
  const other = await call("POST cases", { title: "Another" });
  const first = await call<Page>("GET cases?limit=1");
  const second = await call<Page>(`GET cases?limit=1&cursor=${first.next_cursor}`);
  expect([first.items[0]?.id, second.items[0]?.id, second.next_cursor]).toEqual([other.id, id, null]);
  for (const filter of ["status=investigating", `finding=${finding}`, "search=LEFT-PAD&owner=Dana"]) {
    expect(await call(`GET cases?${filter}`)).toMatchObject({ items: [{ id }] });
  }
  expect(await call<object>(`GET cases/${id}/report`)).toEqual({ id, markdown: caseReport(fixture.store, id) });
});

test("processes that promote one candidate at once get one case, whose report goes to a file", async () => {
  const machine = newMachine();
  using fixture = openInventoryFixture(machine);
  await seed(fixture.store);
  const racing = [1, 2, 3].map(() => exitOf(machine.spawn(["cases", "promote", "can-0011", "--json"])));
  const ids = (await Promise.all(racing)).map(({ stdout }) => (JSON.parse(stdout) as Case).id);
  const [only, ...others] = listCases(fixture.store);
  const id = String(only?.id);
  expect([ids, others, only?.counts.evidence]).toEqual([[id, id, id], [], 1]);

  const file = join(machine.root, "report.md");
  await exitOf(machine.spawn(["cases", "export", id.slice(0, 9), "--out", file]));
  expect(readFileSync(file, "utf8")).toBe(caseReport(fixture.store, id));
});

test("pages neither skip nor repeat cases and tasks that were added in the same millisecond", async () => {
  await using api = await startApi(newMachine());
  const { store } = api;
  const ids = ["A", "B", "C"].map((title) => openCase(store, { title, actor }).id).sort();
  for (const id of [...ids, ...ids]) addTask(store, id, { title: "A task", actor });
  store.sqlite.run("UPDATE cases SET created_at = 1000 + (id = ?)", [ids[2]]);
  store.sqlite.run("UPDATE case_tasks SET time = 1000");
  expect(await api.allPages("cases?limit=1")).toEqual([ids[2], ids[0], ids[1]]);
  expect(await api.allPages("tasks?limit=2")).toEqual(["T1", "T2"].flatMap((task) => ids.map((id) => `${id}-${task}`)));
});

test("a command prints only the changes that it made, and cases list says when it stops at --limit", async () => {
  const machine = newMachine();
  using fixture = openInventoryFixture(machine);
  const [{ id }] = ["A", "B"].map((title) => openCase(fixture.store, { title, actor }));
  const assign = ["cases", "assign", id, "--owner", "Eli", "--team", "Platform"];
  expect(await machine.output(...assign)).toBe(`${id}  set the owner to Eli\n${id}  set the team to Platform\n`);
  expect(await machine.output(...assign)).toBe(`${id}  nothing to change\n`);
  expect(await machine.json("cases", "list", "--limit", "1")).toEqual({ cases: [expect.anything()], truncated: true });
  expect((await machine.run("cases", "list", "--limit", "1")).stderr).toBe(
    "There are more. Raise --limit to see them.\n",
  );
  expect(await machine.json("cases", "list")).not.toHaveProperty("truncated");
});

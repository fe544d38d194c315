import { expect, test } from "bun:test";
import type { Candidate, Case } from "../../../src/contracts/mod.ts";
import type { Machine } from "../../e2e/harness.ts";
import { configure, TOKENS, useServers } from "../../interfaces/http/local/serving.ts";
import { useMockFeeds } from "../feeds/mock.ts";
import { packument, SCRIPT } from "./registry.ts";

const newFeeds = useMockFeeds();
const { newMachine, serve } = useServers();

/** A machine with a candidate for each name, all published at the same moment. */
async function machineWithCandidates(...names: string[]): Promise<{ machine: Machine; ids: string[] }> {
  const feeds = newFeeds();
  const metadata = packument([
    ["1.0.0", 60],
    ["1.0.1", 1, SCRIPT],
  ]);
  for (const name of names) feeds.files.set(`/npm/${name}`, metadata);
  const machine = configure(newMachine(), { SECOPS_NPM_URL: `${feeds.url}/npm` });
  const { candidates } = await machine.json<{ candidates: Candidate[] }>("releases", "check", "npm", ...names);
  return { machine, ids: candidates.map(({ id }) => id) };
}

function promote(url: string, id: string, state = "Promoted"): Promise<Response> {
  const headers = { authorization: `Bearer ${TOKENS.operator}`, "content-type": "application/json" };
  return fetch(`${url}/api/v1/candidates/${id}`, { method: "PATCH", headers, body: JSON.stringify({ state }) });
}

/** The machine's one case, without what depends on who opened it and when. */
async function onlyCase(machine: Machine): Promise<unknown> {
  const { cases } = await machine.json<{ cases: Case[] }>("cases", "list");
  expect(cases).toHaveLength(1);
  const text = await machine.output("cases", "show", cases[0]?.id ?? "", "--json");
  const varying = /^(?:id|owner|actor|author|added_by|time|\w+_at|\w+_seen)$/;
  return JSON.parse(text.replace(/CASE-\w+/g, "CASE"), (key, value) => (varying.test(key) ? undefined : value));
}

test("set-state promoted opens the same case as the route does, and only once", async () => {
  const [local, served] = await Promise.all([machineWithCandidates("widget"), machineWithCandidates("widget")]);
  const [id = ""] = local.ids;
  const promoted = await local.machine.run("releases", "set-state", id, "promoted");
  expect(promoted).toMatchObject({ code: 0, stderr: expect.stringMatching(/cases show CASE-\w{16}/) });
  expect(await local.machine.json("releases", "set-state", id, "promoted")).toMatchObject({ id, state: "promoted" });

  const { url } = await serve(served.machine);
  expect(await (await promote(url, id)).json()).toMatchObject({ id, state: "promoted" });
  expect(await (await promote(url, id, "closed")).json()).toMatchObject({ status: 422, code: "invalid_request" });

  const opened = await onlyCase(local.machine);
  expect(opened).toMatchObject({ title: "Suspicious release npm:widget@1.0.1", status: "open", candidate: id });
  expect(opened).toEqual(await onlyCase(served.machine));
});

test("candidates of one moment are paged by ID, and a list that stops at its limit says so", async () => {
  const { machine, ids } = await machineWithCandidates("first", "second", "third");
  const { url } = await serve(machine);
  const paged: string[] = [];
  for (let cursor: string | null = ""; cursor !== null; ) {
    const headers = { authorization: `Bearer ${TOKENS.read}` };
    const response = await fetch(`${url}/api/v1/candidates?limit=1${cursor && `&cursor=${cursor}`}`, { headers });
    const page = (await response.json()) as { items: Candidate[]; next_cursor: string | null };
    paged.push(...page.items.map(({ id }) => id));
    cursor = page.next_cursor;
  }
  expect(paged).toEqual(ids.toSorted());
  expect(await machine.json("releases", "candidates", "--limit", "2")).toMatchObject({
    candidates: [{}, {}],
    truncated: true,
  });
  expect(await machine.json("releases", "candidates", "--limit", "3")).not.toHaveProperty("truncated");
});

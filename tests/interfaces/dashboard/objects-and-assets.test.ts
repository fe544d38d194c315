import { afterAll, expect, test } from "bun:test";
import type { HTMLElement } from "happy-dom";
import { h } from "preact";
import { createDemoMachine } from "../../../src/app/demo/mod.ts";
import { openDemoOntology } from "../../../src/app/demo/ontology.ts";
import { SCHEMA_VERSION, type SyncBody } from "../../../src/contracts/mod.ts";
import { useDom } from "./dom.ts";

const dom = useDom();
const { ObjectPage } = await import("../../../src/interfaces/dashboard/page/objects/object-page.tsx");
const { ObjectsPage } = await import("../../../src/interfaces/dashboard/page/objects/objects-page.tsx");
const { HostedAssetsPage } = await import("../../../src/interfaces/dashboard/page/assets/hosted-assets-page.tsx");

const ASSET = "asset:svc:web-1";
const MARKUP = "<img src=x onerror=alert(1)>";
const scratch = createDemoMachine();
afterAll(() => scratch[Symbol.dispose]());
const ontology = openDemoOntology(scratch);

function sync(source: string, records: Partial<SyncBody>): Promise<unknown> {
  const empty = { schema_version: SCHEMA_VERSION, workspace: "default", entities: [], relationships: [] };
  return ontology.sync({ ...empty, source, ...records } as SyncBody, { actor: source });
}

const findings = Array.from({ length: 20 }, (_, n) => ({
  id: `finding:scanner:${n}`,
  type: "finding",
  name: `Finding ${n}`,
  properties: { severity: n === 17 ? "CRITICAL" : "LOW" },
}));
await sync("scanner", {
  entities: [
    { id: ASSET, type: "asset", name: MARKUP, properties: { site: "north" } },
    { id: "asset:svc:web-2", type: "asset" },
    ...findings,
  ],
  relationships: findings.map(({ id }) => ({ type: "FINDING_ON_ASSET", from: id, to: ASSET })),
});
await sync("register", { entities: [{ id: ASSET, type: "asset", properties: { site: "south" } }] });

async function showAsset(session: Parameters<typeof dom.render>[2] = {}, truncated = false): Promise<HTMLElement> {
  const path = `/ontology/entities/${ASSET}`;
  dom.stubApi({
    [path]: await ontology.entity(ASSET),
    [`${path}/lineage`]: { ...(await ontology.lineage(ASSET)), truncated },
    [`${path}/timeline`]: await ontology.timeline(ASSET),
    [`${path}/risk`]: await ontology.risk(ASSET),
  });
  const root = await dom.render(h(ObjectPage, { id: ASSET }), "/objects/x", session);
  await dom.waitFor(() => root.querySelector(".graph") && !root.querySelector(".loading"));
  return root;
}

function queryTexts(root: HTMLElement, selector: string): string[] {
  return [...root.querySelectorAll(selector)].map(({ textContent }) => textContent);
}

test("a large group of neighbours is collapsed to its most severe, and can be expanded", async () => {
  const root = await showAsset({}, true);
  expect(queryTexts(root, ".graph-node a > span").sort()).toEqual([MARKUP, "Finding 0", "Finding 1", "Finding 17"]);
  expect(queryTexts(root, ".graph-group")).toEqual(["+ 17 more · Finding"]);
  expect(root.textContent).toContain("Truncated");
  root.querySelector<HTMLElement>(".graph-group")?.click();
  await dom.waitFor(() => root.textContent.includes("12 objects shown, 9 collapsed"));
});

test("an unknown factor is not a zero, a conflict is shown, and markup stays text", async () => {
  const root = await showAsset();
  expect(queryTexts(root, ".risk-factor")).toHaveLength(6);
  expect(queryTexts(root, ".risk-factor")).toContainEqual(expect.stringMatching(/^Asset criticalityUnknown/));
  expect(queryTexts(root, ".notice p").sort()).toEqual(["register says south ", "scanner says north "]);
  expect(queryTexts(root, "h1")).toEqual([MARKUP]);
  expect(root.querySelector("img")).toBeNull();
});

test("the edge proposes nothing, and asks for no risk without its token", async () => {
  const limited = await showAsset({ server: "edge", roles: ["read"] });
  expect(limited.textContent).toContain("need the intelligence token");
  expect(dom.requests.filter(({ path }) => path.endsWith("/risk"))).toEqual([]);
  const root = await showAsset({ server: "edge" });
  expect(root.textContent).toContain("cannot be proposed in the hosted view");
  expect(queryTexts(root, "button")).not.toContain("Propose");
});

test("a search is taken from the URL", async () => {
  dom.stubApi({ "/ontology/search": await ontology.search({ q: "Finding 17" }) });
  const root = await dom.render(h(ObjectsPage, {}), "/objects?q=Finding+17&type=finding");
  await dom.waitFor(() => root.querySelector("tbody"));
  expect(dom.requests.map(({ path }) => path)).toEqual(["/ontology/search?q=Finding+17&type=finding"]);
  expect(queryTexts(root, "tbody td").slice(0, 3)).toEqual(["Finding 17", "Finding", "Critical"]);
});

test("hosted assets take two requests, and a machine with no reporting runner never looks free of findings", async () => {
  const snapshot = { severity_breakdown: { HIGH: 0 } };
  const runner = { runner: "web-1", asset: ASSET, silent: true, last_heartbeat: "2026-01-01T00:00:00Z", snapshot };
  dom.stubApi({
    "/ontology/search": await ontology.search({ type: "asset" }),
    "/control/status": { runners: [runner], silent: ["web-1"], silent_count: 1, next_cursor: null },
  });
  const root = await dom.render(h(HostedAssetsPage, {}), "/assets", { server: "edge" });
  await dom.waitFor(
    () => root.querySelector("tbody") && root.textContent.includes("1 machine has stopped reporting: web-1"),
  );
  expect(queryTexts(root, "tbody td:last-child")).toEqual(["Unknown", "Unknown"]);
  expect(dom.requests).toHaveLength(2);
});

import { expect, test } from "bun:test";
import type { HTMLButtonElement, HTMLElement } from "happy-dom";
import type { ModelResult, Remediation } from "../../../src/contracts/mod.ts";
import { useDom } from "./dom.ts";

const dom = useDom();
const { ActionPage } = await import("../../../src/interfaces/dashboard/page/work/action-page.tsx");
const { ActionsPage } = await import("../../../src/interfaces/dashboard/page/work/actions-page.tsx");
const { ModelResultPage } = await import(
  "../../../src/interfaces/dashboard/page/research/model-results/model-result-page.tsx"
);

const TIME = "2026-01-05T10:00:00.000Z";
const ACTION: Remediation = {
  id: "ACT-1",
  kind: "disclose",
  class: "disclosure",
  state: "proposed",
  unfinished: null,
  target: "OCF-1",
  parameters: {},
  finding: null,
  case: null,
  plan: {
    target: "OCF-1",
    summary: "Send a report",
    steps: ["Post it"],
    rollback: ["Post a retraction"],
    warnings: ["Sending cannot be undone"],
    entities: ["finding:svc:OCF-1"],
    detail: { report: "# Report\n<img src=x> \u202etxt.exe" },
  },
  plan_hash: "ab".repeat(32),
  proposed_by: "analyst",
  approval: null,
  result: null,
  created_at: TIME,
  updated_at: TIME,
  history: [],
};

function buttonsIn(root: HTMLElement): HTMLButtonElement[] {
  return [...root.querySelectorAll("button")];
}

async function confirm(root: HTMLElement, label: string): Promise<void> {
  (await dom.waitFor(() => buttonsIn(root).find(({ textContent }) => textContent === label))).click();
  const form = await dom.waitFor(() => root.querySelector("form"));
  form.dispatchEvent(new dom.window.Event("submit", { cancelable: true }));
}

test.each<[Partial<Remediation>, string[]]>([
  [{ state: "proposed" }, ["Reject", "Approve"]],
  [{ state: "approved" }, ["Reject", "Execute"]],
  [{ state: "approved", unfinished: "execute" }, ["Roll back", "Execute"]],
  [{ state: "executed" }, ["Roll back"]],
  [{ state: "failed" }, []],
])("an action that is %j offers %j", async (overrides, offered) => {
  dom.stubApi({ "/actions/ACT-1": { ...ACTION, ...overrides } });
  const root = await dom.render(<ActionPage id="ACT-1" />);
  await dom.waitFor(() => root.textContent.includes("Post it"));
  expect(buttonsIn(root).map(({ textContent }) => textContent)).toEqual(offered);
});

test("the plan data stays text, and an approval sends the hash on screen and shows the server's error", async () => {
  const conflict = Response.json({ detail: "Someone else must approve it" }, { status: 409 });
  dom.stubApi({ "/actions/ACT-1": ACTION, "POST /actions/ACT-1/approve": conflict });
  const root = await dom.render(<ActionPage id="ACT-1" />);
  await confirm(root, "Approve");
  await dom.waitFor(() => root.querySelector("dialog")?.textContent.includes("Someone else must approve it"));
  expect(root.querySelector("dialog")?.textContent).toContain("Sending cannot be undone");
  expect(dom.requests.find(({ method }) => method === "POST")?.body).toEqual({ plan_hash: ACTION.plan_hash });
  expect(root.querySelector("pre")?.textContent).toBe("# Report\n<img src=x> \\u202etxt.exe");
});

test("an execution that returns `failed` is shown as a failure", async () => {
  let action: Remediation = { ...ACTION, state: "approved" };
  function execute(): Remediation {
    action = { ...ACTION, state: "failed", result: "The webhook answered 500" };
    return action;
  }
  dom.stubApi({ "/actions/ACT-1": () => action, "POST /actions/ACT-1/execute": execute });
  const { Toasts } = await import("../../../src/interfaces/dashboard/page/ui/toasts.tsx");
  const root = await dom.render([<ActionPage key="page" id="ACT-1" />, <Toasts key="toasts" />]);
  await confirm(root, "Execute");
  const notice = await dom.waitFor(() => root.querySelector(".two-columns .notice.tone-critical"));
  expect(notice.textContent).toContain("The webhook answered 500");
  expect(root.textContent).not.toContain("Executed");
});

test("the edge lists what its projection has, and calls no core-only route", async () => {
  const entity = { id: "remediation_action:svc:ACT-1", name: "Action: deny_host", last_seen: TIME };
  dom.stubApi({ "/ontology/search": { items: [{ ...entity, properties: { state: "approved" } }], next_cursor: null } });
  const root = await dom.render(<ActionsPage />, "/work", { server: "edge" });
  expect((await dom.waitFor(() => root.querySelector("tbody"))).textContent).toContain("Action: deny_hostApproved");
  expect(root.textContent).toContain("Plans, notes and decisions stay on each machine");
  expect(dom.requests.map(({ path }) => path)).toEqual(["/ontology/search?type=remediation_action"]);
  expect(buttonsIn(root)).toEqual([]);
});

test("a model's citations are links, but not those of an unsupported claim", async () => {
  const result: ModelResult = {
    ...{ id: "MOD-1", entity_id: "finding:svc:OCF-1", model: "m", context_hash: "h", actor: "a", created_at: TIME },
    facts: [{ text: "It ran here", citations: ["finding:svc:OCF-1 FINDING_ON_ASSET asset:svc:1"] }],
    inferences: [{ text: "It was meant", citations: ["s.jsonl:4"] }],
    unsupported_claims: [{ text: "It spread", citations: ["asset:svc:2"], claimed_as: "fact", reason: "Not known" }],
    ...{ contradictions: [], missing_evidence: [], limitations: [], confidence: null, evidence_references: [] },
  };
  dom.stubApi({ "/model-results/MOD-1": result });
  const root = await dom.render(<ModelResultPage id="MOD-1" />);
  await dom.waitFor(() => root.querySelector(".model-claims"));
  const lists = [...root.querySelectorAll(".model-claims")];
  const links = lists.map((list) => [...list.querySelectorAll("a")].map((link) => link.getAttribute("title")));
  expect(links).toEqual([["finding:svc:OCF-1", "asset:svc:1"], ["finding:svc:OCF-1"], []]);
  expect(lists[2]?.textContent).toContain("Unsupported fact It spreadReason: Not known");
});

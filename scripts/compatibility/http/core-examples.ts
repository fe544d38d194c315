/** A valid request for each route that only the core serves. They act on what the journey left in the store. */
import { MALICIOUS_VERSION } from "../services.ts";
import { textAt } from "../shape.ts";
import { SESSIONS } from "../transcripts.ts";
import type { Example } from "./probe.ts";
import { fetchJson } from "./send.ts";
import { get, patch, post } from "./shared-examples.ts";

type Prepared = Promise<Pick<Example, "id" | "body">>;

const limit = 100;

function idPrefixVariant(id: string): Example["variants"] {
  return { "a start of the ID": { id: id.slice(0, -2) } };
}

export async function recordExamples(url: string, finding: string): Promise<Example[]> {
  const first = async (list: string): Promise<string> => textAt(await fetchJson(url, get(list)), "items.0.id");
  const [candidate, result] = [await first("candidates"), await first("model-results")];
  const triage = { status: "in_progress", disposition: "true_positive" };
  const spellings = {
    "forgiving words": { body: { status: "In-Progress", disposition: "TRUE-POSITIVE" } },
    "an unknown status": { body: { status: "finished" } },
  };
  return [
    get("findings/{id}", { id: finding, variants: idPrefixVariant(finding) }),
    get("findings/{id}/story", { id: finding, query: { context: 2 } }),
    get("sessions", { query: { runtime: "openclaw", since: "30d", limit } }),
    get("sessions/{id}", {
      id: SESSIONS.theft.id,
      query: { limit },
      variants: { "its key": { id: "agent:main:main" } },
    }),
    get("runs", { query: { kind: "cycle", state: "succeeded", limit } }),
    get("outbox", { query: { limit } }),
    get("health"),
    get("sources", { query: { limit } }),
    get("audit", { query: { actor: "analyst", action: "finding.status", subject: finding, since: "30d", limit } }),
    get("audit/verification"),
    get("advisories", {
      query: { ecosystem: "npm", package: "@example/router", severity: "high", kev: "true", matched: "true", limit },
      variants: Object.fromEntries(
        ["malicious=true", "malicious=1", "malicious=nonsense", "withdrawn=true", "since=30d", "search=crafted"].map(
          (pair) => [`?${pair}`, { query: Object.fromEntries(new URLSearchParams(pair)) }],
        ),
      ),
    }),
    get("advisories/{id}", { id: "EXAMPLE-0002", variants: { "an alias": { id: "CVE-0000-0001" } } }),
    get("assets", { query: { limit } }),
    get("assets/{id}", { id: "shop-production", query: { search: "example", limit } }),
    get("candidates", { query: { state: "new,promoted", severity: "high", limit } }),
    get("candidates/{id}", {
      id: candidate,
      variants: { ...idPrefixVariant(candidate), "its entity's ID": { id: `candidate:svc:${candidate}` } },
    }),
    get("model-results", { query: { entity: MALICIOUS_VERSION, limit } }),
    get("model-results/{id}", { id: result, variants: idPrefixVariant(result) }),
    patch("findings/{id}", { id: finding, body: triage, variants: spellings }),
    post("findings/triage", {
      body: { ids: [finding], ...triage },
      variants: {
        ...spellings,
        "no IDs": { body: { ids: [] } },
        "an unknown ID": { body: { ids: [finding, "OCF-0000000000000000"] } },
      },
    }),
    post("findings/{id}/notes", { id: finding, body: { text: "Seen." }, variants: { blank: { body: { text: " " } } } }),
    post("outbox/retry"),
    post("conflicts/resolve", {
      body: { entity_id: "asset:svc:billing", property: "criticality", source: "survey" },
      variants: { "an unknown source": { body: { source: "rumour" } } },
    }),
    patch("assets/{id}", {
      id: "shop-production",
      body: { owner: "On-call", team: "Storefront", criticality: "high", exposure: "internet" },
      variants: {
        "forgiving words": { body: { criticality: "CRITICAL", exposure: "Public" } },
        "an unknown criticality": { body: { criticality: "vital" } },
      },
    }),
    patch("candidates/{id}", {
      id: candidate,
      body: { state: "promoted" },
      variants: { "in upper case": { body: { state: "PROMOTED" } }, "an unknown state": { body: { state: "gone" } } },
    }),
  ];
}

export async function caseExamples(url: string, { id, finding }: { id: string; finding: string }): Promise<Example[]> {
  const task = textAt(await fetchJson(url, get("tasks", { query: { case: id } })), "items.0.id");
  const alert = textAt(await fetchJson(url, get("cases/{id}", { id })), "alerts.0.id");
  const grouped = { findings: [finding], alerts: [alert] };
  const open = async (): Prepared => ({
    id: textAt(await fetchJson(url, post("cases", { body: { title: "A case" } })), "id"),
  });
  async function filled(): Prepared {
    await fetchJson(url, post("cases/{id}/findings", { id, body: grouped }));
    await fetchJson(url, post("cases/{id}/indicators", { id, body: { value: "drop.example.net" } }));
    return { id };
  }
  return [
    get("cases", { query: { status: "investigating", owner: "lead", finding, search: "release", limit } }),
    get("cases/{id}", { id, variants: { ...idPrefixVariant(id), "its entity's ID": { id: `case:svc:${id}` } } }),
    get("cases/{id}/report", { id }),
    get("tasks", { query: { status: "done", assignee: "Platform", case: id, limit } }),
    post("cases", {
      body: { title: "A case", summary: "Looks bad", owner: "lead", team: "Security", findings: [finding] },
      variants: { "an unknown candidate": { body: { candidate: "CAN-0000000000000000" } } },
    }),
    patch("cases/{id}", {
      body: { status: "investigating", owner: "lead", team: "Security" },
      prepare: open,
      variants: {
        "in upper case": { body: { status: "INVESTIGATING" } },
        "an unknown status": { body: { status: "finished" } },
        "a step too far": { body: { status: "closed" } },
      },
    }),
    post("cases/{id}/findings", { id, body: grouped }),
    post("cases/{id}/removals", { body: { findings: [finding], indicators: ["drop.example.net"] }, prepare: filled }),
    post("cases/{id}/evidence", {
      id,
      body: { source: "proxy-log", locator: "requests.log:13", content_hash: "cd".repeat(32), summary: "A fetch" },
    }),
    post("cases/{id}/hypotheses", { id, body: { statement: "It spread." } }),
    post("cases/{id}/assessments", {
      id,
      body: { hypothesis: "H1", stance: "supports", evidence: ["E1"] },
      variants: { "forgiving words": { body: { hypothesis: "h1", stance: "REFUTES", evidence: ["e2"] } } },
    }),
    post("cases/{id}/indicators", {
      id,
      body: { value: "drop.example.org", kind: "domain" },
      variants: { "forgiving words": { body: { value: "drop[.]example[.]com", kind: "DOMAIN" } } },
    }),
    post("cases/{id}/tasks", { id, body: { title: "Look again", assignee: "Platform" } }),
    post("cases/{id}/notes", { id, body: { text: "Seen." } }),
    patch("tasks/{id}", {
      id: task,
      body: { status: "done", assignee: "Platform" },
      variants: { "in upper case": { body: { status: "OPEN" } } },
    }),
  ];
}

export function actionExamples(url: string, { caseId, finding }: { caseId: string; finding: string }): Example[] {
  let proposals = 0;
  const target = (): string => `npm:example-${++proposals}`;
  async function after(...steps: string[]): Promise<{ id: string; hash: string }> {
    const action = await fetchJson(url, post("actions", { body: { kind: "watch", target: target() } }));
    const id = textAt(action, "id");
    for (const step of steps) await fetchJson(url, post(`actions/{id}/${step}`, { id }));
    return { id, hash: textAt(action, "plan_hash") };
  }
  return [
    get("actions", { query: { state: "rolled_back", kind: "deny_host", finding, case: caseId, limit } }),
    get("action-kinds"),
    get("actions/{id}", { prepare: after }),
    post("actions", {
      body: { kind: "watch", parameters: {}, reason: "It may be taken over", finding, case: caseId },
      prepare: async () => ({ body: { target: target() } }),
      variants: {
        "a forgiving kind": { body: { kind: "DENY-PACKAGE" } },
        "an unknown kind": { body: { kind: "reboot" } },
        "an unknown parameter": { body: { parameters: { unknown: "1" } } },
        "a number as a parameter": {
          body: { kind: "tune_rule", target: "credential-sweep", parameters: { count: 9 } },
        },
        "from a risk": { body: { kind: undefined, target: undefined, from_risk: MALICIOUS_VERSION } },
      },
    }),
    post("actions/{id}/approve", {
      body: { reason: "Agreed" },
      prepare: () => after().then(({ id, hash }) => ({ id, body: { plan_hash: hash } })),
      variants: { "another plan's hash": { body: { plan_hash: "0".repeat(64) } } },
    }),
    post("actions/{id}/reject", { body: { reason: "Not yet" }, prepare: after }),
    post("actions/{id}/execute", { prepare: () => after("approve") }),
    post("actions/{id}/rollback", { prepare: () => after("approve", "execute") }),
  ];
}

/** A valid request for each route that the core and the edge both serve. */
import { MALICIOUS_VERSION } from "../services.ts";
import { textAt } from "../shape.ts";
import type { Example } from "./probe.ts";
import { type Call, fetchJson } from "./send.ts";

export const LONG_AGO = "2020-01-01T00:00:00Z";
const FAR_AHEAD = "2999-01-01";

export function get(path: string, rest: Partial<Example> = {}): Example {
  return { route: `GET /api/v1/${path}`, role: "read", ...rest };
}

export function post(path: string, rest: Partial<Example> = {}): Example {
  return { route: `POST /api/v1/${path}`, role: "operator", ...rest };
}

export function patch(path: string, rest: Partial<Example> = {}): Example {
  return { route: `PATCH /api/v1/${path}`, role: "operator", ...rest };
}

export function findingReads(): Example[] {
  const filters = { severity: "critical,high", min_severity: "low", status: "open,in_progress", since: "30d" };
  const query = { ...filters, disposition: "unreviewed,true_positive" };
  const rest = { rule: "secret-sent", tactic: "exfiltration", session: "00000001", until: FAR_AHEAD, search: "secret" };
  const variants = Object.fromEntries(
    Object.entries(rest).flatMap(([name, value]) =>
      [value, "nonsense"].map((text) => [`?${name}=${text}`, { query: { [name]: text } }]),
    ),
  );
  return [get("findings", { query: { ...query, limit: 100 }, variants }), get("findings/summary", { query, variants })];
}

export function ontologyExamples(finding: string): Example[] {
  const id = MALICIOUS_VERSION;
  const entity = { id: "pkg:npm:example-pad", type: "package" };
  const version = { id: "pkgver:npm:example-pad@1.0.0", type: "package_version" };
  const link = { type: "PACKAGE_HAS_VERSION", from: entity.id, to: version.id };
  const headers = { "idempotency-key": "example-key" };
  const times = (name: string): Example["variants"] =>
    Object.fromEntries(
      ["2020-01-01", "2020-01-01T09.00Z", "2020-01-01 09.00", "2020-01-01T09.00.00+02.00", "24h"].map((time) => [
        `?${name}=${time}`,
        { query: { [name]: time.replaceAll(".", ":") } },
      ]),
    );
  return [
    get("ontology/search", { query: { q: "example", type: "package_version", limit: 100 } }),
    get("ontology/entities/{id}", {
      id,
      variants: { "a package URL": { id: "pkg:npm/%40example/tint@5.6.1" }, "a bare finding ID": { id: finding } },
    }),
    get("ontology/entities/{id}/neighbors", {
      id,
      query: { depth: 2, direction: "both", type: "finding", limit: 100 },
    }),
    get("ontology/entities/{id}/timeline", {
      id: `finding:svc:${finding}`,
      query: { since: LONG_AGO, until: FAR_AHEAD, limit: 100 },
      variants: times("since"),
    }),
    get("ontology/entities/{id}/lineage", { id, query: { depth: 4 } }),
    get("ontology/entities/{id}/risk", {
      role: "intelligence",
      id,
      query: { as_of: FAR_AHEAD },
      variants: times("as_of"),
    }),
    get("ontology/quality"),
    get("ontology/conflicts", { query: { state: "open", limit: 100 } }),
    post("ontology/sync", {
      role: "bridge",
      body: {
        schema_version: "svc.ontology.v1",
        workspace: "default",
        source: "example",
        observed_at: LONG_AGO,
        entities: [entity, version],
        relationships: [link],
        evidence: [],
        events: [],
        merges: [],
        withdrawals: [],
      },
      variants: {
        "another workspace": { body: { workspace: "other" } },
        "another schema version": { body: { schema_version: "svc.ontology.v0" } },
        "an unknown entity type": { body: { entities: [{ ...entity, type: "gadget" }] } },
        "an unknown relationship type": { body: { relationships: [{ ...link, type: "LIKES" }] } },
        "an ID without a namespace": { body: { entities: [{ ...entity, id: "example-pad" }] } },
        "a package version without a version": { body: { entities: [{ ...version, id: "pkgver:npm:example-pad" }] } },
        "an entity without a type": { body: { entities: [{ id: entity.id }] } },
        "an entity with an unknown field": { body: { entities: [{ ...entity, unknown: 1 }] } },
        "501 entities": { body: { entities: Array(501).fill(entity) } },
        "a key": { headers },
        "the key again": { headers },
        "the key with another payload": { headers, body: { source: "other" } },
      },
    }),
  ];
}

export function controlExamples(url: string, finding: string): Example[] {
  const call = (example: Call): Promise<unknown> => fetchJson(url, example);
  const role = "bridge";
  const now = new Date().toISOString();
  const headers = { "idempotency-key": "example-key" };
  let runners = 0;
  async function queued(): Promise<{ id: string; runner: string }> {
    const runner = `build-${++runners}`;
    return { id: textAt(await call(post("control/commands", { body: { kind: "backfill", runner } })), "id"), runner };
  }
  async function claimed(): Promise<Pick<Example, "id" | "body">> {
    const claim = await call(post("control/commands/claim", { role, body: { runner: (await queued()).runner } }));
    return { id: textAt(claim, "command.id"), body: { lease: textAt(claim, "lease") } };
  }
  const staleLease = { "another lease": { body: { lease: "0".repeat(32) } } };
  return [
    post("control/heartbeats", {
      role,
      body: {
        runner: "build-server",
        asset: "asset:edge:build-server",
        version: "1.0.0",
        sequence: 1,
        state: "succeeded",
        interval_seconds: 3600,
        outbox: { depth: 0, bytes: 0, set_aside: 0 },
        audit_head: { sequence: 1, hash: "ab".repeat(32) },
        sent_at: now,
      },
      variants: { "state in upper case": { body: { state: "DEGRADED" } } },
    }),
    post("control/snapshots", {
      role,
      body: {
        runner: "build-server",
        sequence: 1,
        state: "degraded",
        started_at: now,
        finished_at: now,
        collectors: [{ name: "osv", state: "degraded", reason: "timeout", counts: { imported: 0 } }],
        severity_breakdown: { HIGH: 1 },
      },
    }),
    post("control/commands/claim", {
      role,
      body: {},
      prepare: async () => ({ body: { runner: (await queued()).runner, claim_key: `example-claim-${runners}` } }),
    }),
    post("control/commands/{id}/renew", { role, body: {}, prepare: claimed, variants: staleLease }),
    post("control/commands/{id}/report", {
      role,
      body: { state: "succeeded", detail: "Done" },
      prepare: claimed,
      variants: { ...staleLease, "state in upper case": { body: { state: "FAILED" } } },
    }),
    post("control/commands", {
      body: { kind: "triage", runner: "dev-laptop", payload: { finding, status: "closed", note: "A drill" } },
      variants: {
        "an unknown kind": { body: { kind: "reboot" } },
        "a forgiving kind": { body: { kind: "RUN-CYCLE" } },
        "a forgiving status": { body: { payload: { finding, status: "In-Progress" } } },
        "an unknown status": { body: { payload: { finding, status: "finished" } } },
        "a start of the finding's ID": { body: { payload: { finding: finding.slice(0, 14), note: "A drill" } } },
        "an unknown finding": { body: { payload: { finding: "OCF-0000000000000000", note: "A drill" } } },
        "a misnamed runner": { body: { runner: undefined, runner_id: "dev-laptop" } },
        "a key": { headers },
        "the key again": { headers },
        "the key with another payload": { headers, body: { kind: "backfill" } },
      },
    }),
    post("control/commands/{id}/cancel", { prepare: queued }),
    get("control/commands/{id}", { prepare: async () => ({ id: (await queued()).id }) }),
    get("control/commands", {
      query: { state: "queued", kind: "run_cycle,triage", runner: "dev-laptop", finding, limit: 100 },
    }),
    get("control/status", { query: { runner: "build-server", limit: 100 } }),
    post("control/renames", {
      body: {},
      async prepare() {
        const { runner } = await queued();
        await call(post("control/heartbeats", { role, body: { runner } }));
        return { body: { from: runner, to: `${runner}-east` } };
      },
    }),
  ];
}

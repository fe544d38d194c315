import { sqliteDriver } from "../../../db/mod.ts";
import { ProblemError, SecopsError } from "../../../src/base/mod.ts";
import { redact } from "../../../src/base/redact/mod.ts";
import { loadConfig } from "../../../src/base/settings/mod.ts";
import { SCHEMA_VERSION } from "../../../src/contracts/mod.ts";
import { parseCollectorReply } from "../../../src/delivery/mod.ts";
import { type Control, createControl } from "../../../src/fleet/control/mod.ts";
import { readForm } from "../../../src/interfaces/chat/mod.ts";
import { readJson } from "../../../src/interfaces/http/mod.ts";
import { createOntology } from "../../../src/ontology/mod.ts";
import type { ModelContext } from "../../../src/response/llm/mod.ts";
import { checkClaims, configuredEndpoint, parseReply, requestCompletion } from "../../../src/response/llm/mod.ts";
import { json, type Targets, textTarget } from "../target.ts";
import { openEmptyStore } from "./store.ts";

const time = "2026-03-01T10:00:00Z";
const [to, from] = ["pkgver:npm:a@1.0.0", "pkg:npm:a"];
const SYNC = {
  schema_version: SCHEMA_VERSION,
  workspace: "default",
  source: "fuzz",
  observed_at: time,
  entities: [
    { id: to, type: "package_version", name: "a", aliases: ["b"], confidence: 0.5, properties: { c: { d: [1] } } },
    { id: from, type: "package", valid_from: time },
  ],
  relationships: [{ type: "PACKAGE_HAS_VERSION", from, to }],
  evidence: [{ entity_id: to, locator: "https://example.com/a", summary: "Seen" }],
  events: [{ entity_id: to, type: "seen", time }],
};
const cycle = { runner: "a", sequence: 1, state: "succeeded" };
const CONTROL: [body: object, send: (control: Control, body: unknown) => Promise<unknown>][] = [
  [
    { ...cycle, sent_at: time, outbox: { depth: 0, bytes: 0, set_aside: 0 } },
    (control, body) => control.heartbeat(body),
  ],
  [
    { ...cycle, started_at: time, collectors: [{ name: "scan", state: "failed", counts: { events: 1 } }] },
    (control, body) => control.snapshot(body),
  ],
  [{ runner: "a", claim_key: "k" }, (control, body) => control.claimCommand(body)],
  [
    { kind: "research_package", payload: { package: from } },
    (control, body) => control.queueCommand(body, { actor: "a" }),
  ],
];
const MODEL_REPLY = json({
  facts: [
    { text: `${from} PACKAGE_HAS_VERSION ${to}, see ev-1`, citations: [to, { from, type: "PACKAGE_HAS_VERSION", to }] },
  ],
  inferences: ["CVE-2026-1234 is in a.jsonl:1"],
  confidence: "80%",
  evidence_references: ["rel-1"],
  limitations: "none",
});
const CONTEXT: ModelContext = {
  entity_id: to,
  hash: "",
  cut: [],
  messages: [],
  records: {
    subject: [{ id: to, name: "a" }],
    entities: [{ id: from, name: "a" }],
    relationships: [{ ref: "rel-1", from, type: "PACKAGE_HAS_VERSION", to }],
    ...{ risk: [], evidence: [], timeline: [], conflicts: [], missing_context: [] },
  },
};

/** The request is passed to a parser, and never sent. */
function toRequest(body: Buffer, type = "application/json"): Request {
  return new Request("http://example.com/", { method: "POST", body, headers: { "content-type": type } });
}

async function requestFromMockServer(reply: Buffer, dataDir: string): Promise<void> {
  await using server = Bun.serve({ hostname: "127.0.0.1", port: 0, fetch: () => new Response(reply) });
  const config = loadConfig({ dataDir }, { SECOPS_MODEL_URL: server.url.href, SECOPS_MODEL_NAME: "a" });
  await requestCompletion(configuredEndpoint(config), [], redact);
}

export const WIRE: Targets = {
  "sync-body": {
    seeds: [json(SYNC)],
    async call(input, folder) {
      const body = await readJson(toRequest(input));
      using store = openEmptyStore(folder);
      await createOntology({ sql: sqliteDriver(store), workspace: "default", now: Date.now }).sync(body, {
        actor: "a",
      });
    },
    expectedError: ProblemError,
  },
  "control-body": {
    seeds: CONTROL.map(([body]) => json(body)),
    async call(input, folder, index) {
      const body = await readJson(toRequest(input));
      using store = openEmptyStore(folder);
      await CONTROL[index]?.[1](createControl({ sql: sqliteDriver(store), workspace: "default", now: Date.now }), body);
    },
    expectedError: ProblemError,
  },
  "chat-form": {
    seeds: ["From=whatsapp%3A%2B15550100&Body=check+malware"],
    call: (input) => readForm(toRequest(input, "application/x-www-form-urlencoded")),
    expectedError: ProblemError,
  },
  "model-reply": {
    seeds: [json({ choices: [{ finish_reason: "stop", message: { content: [{ type: "text", text: "{}" }] } }] })],
    call: requestFromMockServer,
    expectedError: SecopsError,
  },
  "model-answer": textTarget(
    [MODEL_REPLY, `<think>Well.</think>\n\`\`\`json\n${MODEL_REPLY}\n\`\`\``],
    (text) => checkClaims(parseReply(text), CONTEXT, redact),
    SecopsError,
  ),
  "collector-reply": textTarget([json({ text: "Invalid data format", code: 6 })], (text) =>
    [200, 400, 503].map((status) => parseCollectorReply({ status, text, retryAfterMs: 0 }, redact)),
  ),
};

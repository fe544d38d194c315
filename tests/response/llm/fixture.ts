import { afterEach } from "bun:test";
import { openStore, type Store, sqliteDriver } from "../../../db/mod.ts";
import { createScrubber, loadConfig } from "../../../src/base/settings/mod.ts";
import type { ModelResult } from "../../../src/contracts/mod.ts";
import { createOntology } from "../../../src/ontology/mod.ts";
import { buildContext, explainEntity, type ModelContext } from "../../../src/response/llm/mod.ts";
import { type Machine, useMachines } from "../../e2e/harness.ts";
import { configure } from "../../interfaces/http/local/serving.ts";
import { entity, link } from "../../ontology/graph.ts";

export const FINDING = "finding:svc:OCF-00000000000000AA";
export const ASSET = "asset:edge:build box";
export const VERSION = "pkgver:npm:@demo/pad@1.0.0";
export const LOCATOR = "sessions/one.jsonl:12";
export const MODEL_TOKEN = "plum-orchard-lantern";

export interface ModelFixture {
  machine: Machine;
  store: Store;
  /** What the endpoint was sent. */
  requests: { path: string; authorization: string | null; body: string }[];
  url: string;
  /** What the endpoint answers; a test may replace it. */
  respond(): Response | Promise<Response>;
  send(parts: object, workspace?: string): Promise<unknown>;
  context(id?: string): Promise<ModelContext>;
  /** Has the endpoint answer with `content`, if given, and asks about the finding. */
  explain(content?: unknown, env?: Record<string, string>): Promise<ModelResult>;
}

export function completion(content: unknown, message: object = {}, finish_reason = "stop"): Response {
  const text = typeof content === "string" ? content : JSON.stringify(content);
  return Response.json({ choices: [{ finish_reason, message: { role: "assistant", content: text, ...message } }] });
}

/** Call once at the top of a test file. Each fixture is a store with a small graph, and a model on loopback. */
export function useModelFixtures(): () => Promise<ModelFixture> {
  const newMachine = useMachines();
  const cleanups: (() => unknown)[] = [];
  afterEach(() => Promise.all(cleanups.splice(0).map((end) => end())));

  return async () => {
    const server = Bun.serve({
      hostname: "127.0.0.1",
      port: 0,
      async fetch(request) {
        const authorization = request.headers.get("authorization");
        fixture.requests.push({ path: new URL(request.url).pathname, authorization, body: await request.text() });
        return fixture.respond();
      },
    });
    const url = server.url.origin;
    const settings = { SECOPS_MODEL_URL: `${url}/v1`, SECOPS_MODEL_NAME: "demo-7b", SECOPS_MODEL_TOKEN: MODEL_TOKEN };
    const machine = configure(newMachine(), settings);
    const configWith = (env = {}) => loadConfig({ dataDir: machine.data }, { HOME: machine.root, ...env });
    const store = openStore(configWith().dbPath);
    cleanups.push(
      () => void server.stop(true),
      () => store[Symbol.dispose](),
    );
    const ontologyOf = (workspace: string) => createOntology({ sql: sqliteDriver(store), workspace, now: Date.now });
    const reader = ontologyOf("default");
    const fixture: ModelFixture = {
      machine,
      store,
      url,
      requests: [],
      respond: () => completion({ facts: [] }),
      send(parts, workspace = "default") {
        const empty = { schema_version: "svc.ontology.v1", workspace, source: "test", entities: [], relationships: [] };
        return ontologyOf(workspace).sync({ ...empty, ...parts }, { actor: "tester" });
      },
      context: (id = FINDING) => buildContext(reader, id, createScrubber(configWith())),
      explain(content, env) {
        if (content !== undefined) fixture.respond = () => completion(content);
        return explainEntity(store, FINDING, { config: configWith(env), reader, actor: "dana" });
      },
    };
    await fixture.send({
      entities: [FINDING, ASSET, VERSION, "asset:edge:unrelated"].map((id) => entity(id)),
      relationships: [link(FINDING, "FINDING_ON_ASSET", ASSET), link(FINDING, "FINDING_ON_VERSION", VERSION)],
      evidence: [{ entity_id: FINDING, locator: LOCATOR, summary: "Installed a fix for CVE-2026-1111" }],
      events: [{ entity_id: FINDING, type: "agent.call", summary: "npm install" }],
    });
    return fixture;
  };
}

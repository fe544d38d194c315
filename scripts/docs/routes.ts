/** The route reference, from the OpenAPI documents that the core and the edge serve. */
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { openStore, sqliteDriver } from "../../db/mod.ts";
import { loadConfig } from "../../src/base/settings/mod.ts";
import { createEdge } from "../../src/interfaces/edge/mod.ts";
import { startServer } from "../../src/interfaces/http/local/mod.ts";
import { code, codeList, escapeText, table } from "./markdown.ts";

const PREFIX = "/api/v1/";
const DOCUMENT = `${PREFIX}openapi.json`;

interface Operation {
  summary: string;
  security: Record<string, unknown>[];
  parameters?: { name: string; in: string }[];
  requestBody?: { content: Record<string, { schema: { properties?: object } }> };
}

type Paths = Record<string, Record<string, Operation>>;

async function readPaths(response: Promise<Response>): Promise<Paths> {
  return ((await (await response).json()) as { paths: Paths }).paths;
}

/** Asks both servers, which run for that moment on an empty store. */
async function readDocuments(): Promise<{ core: Paths; edge: Paths }> {
  const dataDir = mkdtempSync(join(tmpdir(), "secops-docs-"));
  const config = loadConfig({ dataDir }, {});
  const store = openStore(config.dbPath);
  const server = await startServer(store, config, { host: "127.0.0.1", port: 0, warn: console.warn });
  try {
    const edge = createEdge({
      sql: sqliteDriver(store),
      setting: () => undefined,
      now: Date.now,
      onError: console.error,
    });
    const request = new Request(server.url + DOCUMENT);
    return {
      core: await readPaths(fetch(request)),
      edge: await readPaths(edge.fetch(request, {}, { waitUntil() {} })),
    };
  } finally {
    await server.stop();
    store[Symbol.dispose]();
    rmSync(dataDir, { recursive: true });
  }
}

function listInputs({ parameters = [], requestBody }: Operation): string[] {
  const fields = Object.keys(requestBody?.content["application/json"]?.schema.properties ?? {});
  return [...parameters.filter((parameter) => parameter.in === "query").map(({ name }) => name), ...fields];
}

export async function routes(): Promise<string> {
  const { core, edge } = await readDocuments();
  const rows = Object.entries(core).flatMap(([path, operations]) =>
    Object.entries(operations).map(([method, operation]) => [
      code(`${method.toUpperCase()} ${path.replace(PREFIX, "")}`),
      Object.keys(operation.security[0] ?? {})[0] ?? "none",
      edge[path]?.[method] ? "yes" : "",
      escapeText(operation.summary),
      codeList(listInputs(operation)),
    ]),
  );
  return table(["route", "token", "edge", "what it does", "query or body"], rows);
}

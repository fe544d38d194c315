import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { type RunningEdge, startEdge } from "../scripts/edge/launcher.ts";
import type { Usage } from "./metered-worker.ts";

export const READ_TOKEN = "example-read-0000000000000000";

export interface MeteredEdge extends AsyncDisposable, Pick<RunningEdge, "sql" | "url"> {
  /** A temporary folder, which is deleted with the edge. */
  folder: string;
  /** Sends one request under `/api/v1`: with a body, a POST under a new idempotency key. */
  send(path: string, token: string, body?: string): Promise<Usage & { ms: number }>;
}

export async function startMetered(
  bridgeTokens: string,
  entry = join(import.meta.dir, "metered-worker.ts"),
): Promise<MeteredEdge> {
  const folder = mkdtempSync(join(tmpdir(), "secops-fleet-"));
  const edge = await startEdge({
    folder: join(folder, "edge"),
    entry,
    settings: { SECOPS_READ_TOKEN: READ_TOKEN, SECOPS_BRIDGE_TOKEN: bridgeTokens, SECOPS_RATE_LIMIT: "0" },
  });
  return {
    folder,
    sql: edge.sql,
    url: edge.url,
    async send(path, token, body) {
      const headers = { authorization: `Bearer ${token}`, "idempotency-key": crypto.randomUUID() };
      const start = performance.now();
      const response = await fetch(`${edge.url}/api/v1/${path}`, { method: body ? "POST" : "GET", headers, body });
      const text = await response.text();
      if (!response.ok) throw new Error(`Cannot measure ${path}: ${text}`);
      return { ...JSON.parse(response.headers.get("d1-usage") ?? ""), ms: performance.now() - start };
    },
    async [Symbol.asyncDispose]() {
      await edge.stop();
      rmSync(folder, { recursive: true, force: true });
    },
  };
}

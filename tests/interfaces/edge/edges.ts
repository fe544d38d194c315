import { afterAll } from "bun:test";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { type EdgeSettings, type LaunchOptions, type RunningEdge, startEdge } from "../../../scripts/edge/launcher.ts";
import { ROLES, tokenVariable } from "../../../src/base/http/mod.ts";
import type { Sql } from "../../../src/base/mod.ts";
import { bridgeSetting, type Deployment } from "../http/conformance/target.ts";
import { TOKENS } from "../http/local/serving.ts";

export const SETTINGS: EdgeSettings = {
  ...Object.fromEntries(ROLES.map((role) => [tokenVariable(role), TOKENS[role]])),
  SECOPS_BRIDGE_TOKEN: bridgeSetting(TOKENS.bridge),
  SECOPS_RATE_LIMIT: "0",
};

/** Edges on scratch folders, which are stopped and removed when the file's tests end. */
export function useEdges(): { root: string; launch(options?: Partial<LaunchOptions>): Promise<RunningEdge> } {
  const root = mkdtempSync(join(tmpdir(), "secops-edge-"));
  const running: RunningEdge[] = [];
  afterAll(async () => {
    await Promise.all(running.map((edge) => edge.stop()));
    rmSync(root, { recursive: true, force: true });
  });
  return {
    root,
    async launch(options) {
      const edge = await startEdge({ folder: join(root, crypto.randomUUID()), settings: SETTINGS, ...options });
      running.push(edge);
      return edge;
    },
  };
}

export function toDeployment({ url }: RunningEdge): Deployment {
  return { url, workspace: "default", tokens: TOKENS };
}

export function runSql(sql: Sql, ...statements: string[]): Promise<void> {
  return sql.batch(statements.map((text) => ({ sql: text, params: [] })));
}

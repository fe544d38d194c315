import { expect } from "bun:test";
import { Check } from "@sinclair/typebox/value";
import type { Role } from "../../../../src/base/http/mod.ts";
import { PROBLEM_STATUS, type ProblemCode } from "../../../../src/base/mod.ts";
import { type Client, createClient } from "../../../../src/client/mod.ts";
import { type Problem, ProblemSchema, SCHEMA_VERSION, type SyncBody } from "../../../../src/contracts/mod.ts";

export const ONTOLOGY = "/api/v1/ontology";

/** The labelled bridge tokens that a deployment must know besides its own, by machine. */
export const MACHINE_TOKENS = { alpha: "example-machine-alpha-0000000", beta: "example-machine-beta-00000000" };

/** The value of `SECOPS_BRIDGE_TOKEN` for a deployment whose unlabelled bridge token is this. */
export function bridgeSetting(token: string): string {
  return [token, ...Object.entries(MACHINE_TOKENS).map((entry) => entry.join(":"))].join(",");
}

/** A running deployment with no rate limit and with `bridgeSetting`, which the suite knows only through HTTP. */
export interface Deployment {
  url: string;
  workspace: string;
  tokens: Record<Role, string>;
}

export interface Target extends Deployment {
  /** Another process that serves the same store and workspace. */
  twinUrl: string;
  /** Another workspace in the same store. */
  neighbour: Deployment;
  /** Keeps the store from being written until it is disposed of. */
  blockWrites(): Promise<Disposable>;
}

export function clientFor({ url, tokens }: Deployment): Client {
  return createClient({ url, tokens });
}

export function batch({ workspace }: Deployment, records: Partial<SyncBody> = {}): SyncBody {
  return { schema_version: SCHEMA_VERSION, workspace, source: "suite", entities: [], relationships: [], ...records };
}

export function get({ url, tokens }: Deployment, path: string, role: Role = "read"): Promise<Response> {
  return fetch(url + path, { headers: { authorization: `Bearer ${tokens[role]}` } });
}

/** Sends the bytes as they are. */
export function post({ url, tokens }: Deployment, body: RequestInit["body"], key?: string): Promise<Response> {
  const headers = { authorization: `Bearer ${tokens.bridge}`, ...(key && { "idempotency-key": key }) };
  return fetch(`${url}${ONTOLOGY}/sync`, { method: "POST", headers, body });
}

export function entityPath(id: string, view = ""): string {
  return `${ONTOLOGY}/entities/${encodeURIComponent(id)}${view}`;
}

/** Expects a problem response with this code, and with an error at `path` if one is given. */
export async function expectProblem(
  pending: Response | Promise<Response>,
  code: ProblemCode,
  path?: string,
): Promise<Problem> {
  const response = await pending;
  const problem = (await response.json()) as Problem;
  expect(problem).toMatchObject({ code, status: PROBLEM_STATUS[code] });
  expect(response.status).toBe(problem.status);
  expect(response.headers.get("content-type")).toBe("application/problem+json");
  expect(response.headers.get("cache-control")).toBe("no-store");
  expect(Check(ProblemSchema, problem)).toBe(true);
  expect(problem.detail).not.toMatch(/\.ts:\d|SELECT|INSERT|SQLITE/);
  if (path !== undefined) expect(problem.errors?.map((fault) => fault.path)).toContain(path);
  return problem;
}

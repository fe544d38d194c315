/** Checks a sync body's shape, size and scope. What its records say is checked as they are turned into rows. */
import { Errors } from "@sinclair/typebox/errors";
import { Check } from "@sinclair/typebox/value";
import { type Fault, type ProblemCode, ProblemError } from "../../base/mod.ts";
import { ONTOLOGY_LIMITS, SCHEMA_VERSION, type SyncBody, SyncBodySchema } from "../../contracts/mod.ts";

const MAX_FAULTS = 20;

export type ListName = keyof typeof ONTOLOGY_LIMITS.batch;
export const LISTS = Object.keys(ONTOLOGY_LIMITS.batch) as ListName[];

export function refusal(code: ProblemCode, path: string, message: string): ProblemError {
  return new ProblemError(code, `${path}: ${message}`, [{ path, message }]);
}

function shapeFaults(body: unknown): Fault[] {
  const faults = new Map<string, string>();
  for (const { path, message } of Errors(SyncBodySchema, body)) {
    if (!faults.has(path))
      faults.set(path, path.endsWith("/schema_version") ? `Expected "${SCHEMA_VERSION}"` : message);
    if (faults.size >= MAX_FAULTS) break;
  }
  return Array.from(faults, ([path, message]) => ({ path, message }));
}

export function checkBody(body: unknown, workspace: string): SyncBody {
  if (typeof body !== "object" || body === null || Array.isArray(body)) {
    throw refusal("malformed_payload", "", "The body must be a JSON object");
  }
  for (const list of LISTS) {
    const records: unknown = Reflect.get(body, list);
    const most = ONTOLOGY_LIMITS.batch[list];
    if (Array.isArray(records) && records.length > most)
      throw refusal("payload_too_large", `/${list}`, `A batch holds at most ${most}`);
  }
  if (!Check(SyncBodySchema, body)) {
    const faults = shapeFaults(body);
    throw new ProblemError("invalid_request", `${faults[0]?.path}: ${faults[0]?.message}`, faults);
  }
  const outOfScope = (path: string): ProblemError =>
    refusal("workspace_out_of_scope", path, "This is not the workspace that is served here");
  if (body.workspace !== workspace) throw outOfScope("/workspace");
  for (const list of LISTS) {
    const index = body[list]?.findIndex((record) => (record.workspace ?? workspace) !== workspace) ?? -1;
    if (index >= 0) throw outOfScope(`/${list}/${index}/workspace`);
  }
  return body;
}

/** Checks a sync body's shape, size and workspace. The records' contents are checked as they are turned into rows. */
import { type Fields, type ProblemCode, ProblemError, requireObject } from "../../base/mod.ts";
import { checkBody } from "../../base/validate/mod.ts";
import { ONTOLOGY_LIMITS, type SyncBody, SyncBodySchema } from "../../contracts/mod.ts";

export type ListName = keyof typeof ONTOLOGY_LIMITS.batch;
export const LISTS = Object.keys(ONTOLOGY_LIMITS.batch) as ListName[];

export function fieldError(code: ProblemCode, path: string, message: string): ProblemError {
  return new ProblemError(code, `${path}: ${message}`, [{ path, message }]);
}

/** This runs before schema validation, which would otherwise go through a batch of any length. */
export function checkBatchSize(body: Fields): Fields {
  for (const list of LISTS) {
    const [records, max] = [body[list], ONTOLOGY_LIMITS.batch[list]];
    if (Array.isArray(records) && records.length > max) {
      throw fieldError("payload_too_large", `/${list}`, `A batch holds at most ${max}`);
    }
  }
  return body;
}

export function checkSyncBody(sent: unknown, workspace: string): SyncBody {
  const body = checkBody(SyncBodySchema, checkBatchSize(requireObject(sent)));
  const outOfScope = (path: string): ProblemError =>
    fieldError("workspace_out_of_scope", path, "This is not the workspace that is served here");
  if (body.workspace !== workspace) throw outOfScope("/workspace");
  for (const list of LISTS) {
    const index = body[list]?.findIndex((record) => (record.workspace ?? workspace) !== workspace) ?? -1;
    if (index >= 0) throw outOfScope(`/${list}/${index}/workspace`);
  }
  return body;
}

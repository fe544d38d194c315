/** The edge's check that a runner's sync keeps to the allowlist. */
import type { ProblemError } from "../../base/mod.ts";
import { canonicalJson } from "../../base/mod.ts";
import { RUNNER_NAME, SyncBodySchema } from "../../contracts/mod.ts";
import { checkSyncBody, fieldError, LISTS } from "../write/check.ts";
import { HOSTED_BUILDERS, type RejectedField } from "./build.ts";
import { runnerSource } from "./runner-source.ts";

const RUNNER_SOURCE_PREFIX = runnerSource("");
/** The sync route allows only one value for each of these. */
const BATCH_FIELDS = ["workspace", "schema_version"];

function readField(value: unknown, name: string): unknown {
  return typeof value === "object" && value !== null ? Reflect.get(value, name) : undefined;
}

function hasRunnerSource(record: unknown): boolean {
  const source = readField(record, "source");
  return typeof source === "string" && source.startsWith(RUNNER_SOURCE_PREFIX);
}

/** A field's name can hold a secret just as a value can, so the error only names a field that is a plain word. */
function notAllowedError(path: string, field: string): ProblemError {
  const fieldPath = /^[a-z_]{1,24}$/.test(field) ? `${path}/${field}` : path;
  return fieldError(
    "invalid_request",
    fieldPath,
    "A runner may send only what the hosted allowlist names, in its listed form",
  );
}

function checkSource(source: string, path: string): void {
  if (!RUNNER_NAME.test(source.slice(RUNNER_SOURCE_PREFIX.length))) throw notAllowedError(path, "source");
}

/** A record may leave out what a runner would have sent, but may hold nothing else. */
function checkFields(given: object, built: unknown, path: string): void {
  for (const [field, value] of Object.entries(given)) {
    if (value === undefined) continue;
    const allowed = readField(built, field);
    if (field === "properties" && typeof value === "object" && value !== null && !path.endsWith("/properties")) {
      checkFields(value, allowed, `${path}/properties`);
    } else if (allowed === undefined || canonicalJson(value) !== canonicalJson(allowed))
      throw notAllowedError(path, field);
  }
}

/**
 * Rejects a sync body that has anything outside the allowlist under a `runner:` source. Other sources are only subject
 * to the sync route's own limits and redaction. It takes any parsed JSON, and its errors never quote a value.
 */
export function checkHosted(given: unknown): void {
  const lists = LISTS.map((list) => readField(given, list));
  const isRunnerBatch = hasRunnerSource(given);
  if (!isRunnerBatch && !lists.some((records) => Array.isArray(records) && records.some(hasRunnerSource))) return;

  const body = checkSyncBody(given, String(readField(given, "workspace")));
  if (isRunnerBatch) {
    checkSource(body.source, "");
    const unknown = Object.keys(body).find((field) => !Object.hasOwn(SyncBodySchema.properties, field));
    if (unknown !== undefined) throw notAllowedError("", unknown);
  }
  for (const list of LISTS) {
    const build = HOSTED_BUILDERS[list] as (record: object) => object | RejectedField;
    for (const [index, record] of (body[list] ?? []).entries()) {
      if (!isRunnerBatch && !hasRunnerSource(record)) continue;
      const path = `/${list}/${index}`;
      const source = isRunnerBatch ? body.source : (record.source ?? "");
      checkSource(source, path);
      const built = build(record);
      if (typeof built === "string") throw notAllowedError(path, built);
      const fixed = Object.fromEntries(BATCH_FIELDS.map((field) => [field, readField(body, field)]));
      checkFields(record, { ...built, ...fixed, source }, path);
    }
  }
}

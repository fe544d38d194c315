import { isFields, parseJson } from "../../../base/mod.ts";
import { findSecretsInIdentifier } from "../../../base/redact/mod.ts";

/** Raise it when a parser's state changes shape: older cursors are then ignored, and their sources read again. */
const VERSION = 1;

/**
 * `finished` is the stamp of a source that was read to its end. It comes before the JSON, so that a later run can see
 * that the source is unchanged without parsing anything.
 *
 * A folder, a name or an ID in a parser's state may hold a secret, and masking it would change the events that follow.
 * Such a cursor keeps only its stamp, so the source is read from its start whenever it changes.
 */
export function encodeCursor(cursor: object, finished = ""): string {
  return `${VERSION} ${finished} ${holdsSecret(cursor) ? "" : JSON.stringify(cursor)}`;
}

function holdsSecret(value: unknown): boolean {
  if (typeof value === "string") return findSecretsInIdentifier(value).length > 0;
  if (Array.isArray(value)) return value.some(holdsSecret);
  return isFields(value) && Object.entries(value).some(holdsSecret);
}

export function isFinished(encoded: string | undefined, stamp: string): boolean {
  return encoded?.startsWith(`${VERSION} ${stamp} `) ?? false;
}

export function decodeCursor<T extends object>(encoded: string | undefined): T | undefined {
  if (!encoded?.startsWith(`${VERSION} `) || !encoded.includes("{")) return undefined;
  const cursor = parseJson(encoded.slice(encoded.indexOf("{")));
  return isFields(cursor) ? (cursor as T) : undefined;
}

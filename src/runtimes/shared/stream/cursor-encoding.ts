import { isFields, parseJson } from "../../../base/mod.ts";

/** Raise it when a parser's state changes shape: older cursors are then ignored, and their sources read again. */
const VERSION = 1;

/**
 * `finished` is the stamp of a source that was read to its end. It comes before the JSON, so that a later run can see
 * that the source is unchanged without parsing anything.
 */
export function encodeCursor(cursor: object, finished = ""): string {
  return `${VERSION} ${finished} ${JSON.stringify(cursor)}`;
}

export function isFinished(encoded: string | undefined, stamp: string): boolean {
  return encoded?.startsWith(`${VERSION} ${stamp} `) ?? false;
}

export function decodeCursor<T extends object>(encoded: string | undefined): T | undefined {
  if (!encoded?.startsWith(`${VERSION} `)) return undefined;
  const cursor = parseJson(encoded.slice(encoded.indexOf("{")));
  return isFields(cursor) ? (cursor as T) : undefined;
}

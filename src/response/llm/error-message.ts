/** The reason that an endpoint gives for a failure. Compatible endpoints agree on answers, but not on errors. */

import { isFields } from "../../base/mod.ts";

/** In order of preference: beside a `message`, an `error` is often only the name of the status. */
const REASON_FIELDS = ["message", "msg", "detail", "error", "errors"];
const MAX_DEPTH = 6;

function reasons(value: unknown, depth: number): string[] {
  if (typeof value === "string") return value.trim() ? [value.trim()] : [];
  if (depth === MAX_DEPTH) return [];
  if (Array.isArray(value)) return value.flatMap((item) => reasons(item, depth + 1));
  if (!isFields(value)) return [];
  return REASON_FIELDS.map((name) => reasons(value[name], depth + 1)).find((found) => found.length > 0) ?? [];
}

/** Empty if the parsed reply gives no reason. The text is the endpoint's, and may repeat a secret. */
export function errorMessage(reply: unknown): string {
  return [...new Set(reasons(reply, 0))].join("; ");
}

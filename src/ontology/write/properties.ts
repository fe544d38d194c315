import { canonicalJson } from "../../base/mod.ts";
import { MASK, redact } from "../../base/redact/mod.ts";
import { ONTOLOGY_LIMITS } from "../../contracts/mod.ts";
import { fieldError } from "./check.ts";

const { keys, bytes, levels } = ONTOLOGY_LIMITS.properties;

/** Redacts the text, and replaces the characters that SQLite cannot store. */
export function sanitiseText(text: string): string {
  return redact(text).toWellFormed().replaceAll("\0", "\ufffd");
}

function sanitiseValue(value: unknown, key: string, path: string, level: number): unknown {
  if (typeof value === "string") {
    const clean = sanitiseText(value);
    // Under a name such as `password`, any value is a secret.
    const pair = `${JSON.stringify(key)}: ${JSON.stringify(clean)}`;
    return clean === value && redact(pair) !== pair ? MASK : clean;
  }
  if (typeof value !== "object" || value === null) return value;
  if (level > levels)
    throw fieldError("invalid_request", path, `Properties may be nested ${levels} levels deep at most`);
  if (Array.isArray(value)) return value.map((item) => sanitiseValue(item, key, path, level + 1));
  return Object.fromEntries(
    Object.entries(value).map(([name, item]) => [sanitiseText(name), sanitiseValue(item, name, path, level + 1)]),
  );
}

/** Checks the properties against their limits and redacts them. Returns undefined if there are none. */
export function sanitiseProperties(properties: object | undefined, path: string): unknown {
  const count = properties ? Object.keys(properties).length : 0;
  if (count === 0) return undefined;
  if (count > keys) throw fieldError("invalid_request", path, `There may be ${keys} properties at most`);
  const clean = sanitiseValue(properties, "", path, 1);
  const text = canonicalJson(properties);
  if (text.length * 3 > bytes && new TextEncoder().encode(text).length > bytes) {
    throw fieldError("invalid_request", path, `Properties may take ${bytes} bytes at most`);
  }
  return clean;
}

/** An object from outside. Nothing is known of its fields until they are checked. */
export type Fields = Record<string, unknown>;

export function isFields(value: unknown): value is Fields {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

/** The parsed text, or undefined when it is not JSON. */
export function parseJson(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}

const NO_FIELDS: Fields = Object.freeze({});

/** The value if it is an object, else an empty one. */
export function fieldsOf(value: unknown): Fields {
  return isFields(value) ? value : NO_FIELDS;
}

/** The value if it is a list, else an empty one. */
export function listOf(value: unknown): unknown[] {
  return Array.isArray(value) ? value : [];
}

export function isTextList(value: unknown): value is string[] {
  return Array.isArray(value) && value.every((item) => typeof item === "string");
}

/** The value under a name such as `plugins.entries.secops`. Undefined if a part of it is missing. */
export function settingAt(settings: Fields, dottedName: string): unknown {
  return dottedName.split(".").reduce<unknown>((value, key) => fieldsOf(value)[key], settings);
}

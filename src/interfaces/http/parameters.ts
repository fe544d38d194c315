import { KindGuard, type TObject, type TSchema } from "@sinclair/typebox";
import { badParameter, ProblemError, requireWord } from "../../base/mod.ts";

/** The segment of the URL's path at the template's `{id}`, decoded exactly once. */
export function readId(template: string, url: URL): string {
  const start = template.indexOf("{id}");
  if (start < 0) return "";
  const position = template.slice(0, start).split("/").length - 1;
  try {
    return decodeURIComponent(url.pathname.split("/")[position] ?? "");
  } catch {
    const message = "Expected percent-encoded UTF-8, in which % is %25";
    throw new ProblemError("malformed_payload", `id: ${message}`, [{ path: "id", message }]);
  }
}

/** Reads the query parameters that a schema names. An empty one counts as absent, because forms send them that way. */
export function readQuery(schema: TObject | undefined, url: URL): Record<string, string | number | boolean> {
  const query: Record<string, string | number | boolean> = {};
  for (const [name, property] of Object.entries(schema?.properties ?? {})) {
    const [text, another] = url.searchParams.getAll(name);
    if (another !== undefined)
      throw badParameter(name, "Expected it only once. Separate the values of a list with commas");
    if (text) query[name] = parseParameter(name, text, property);
  }
  return query;
}

function parseParameter(name: string, text: string, schema: TSchema): string | number | boolean {
  if (KindGuard.IsBoolean(schema)) return requireWord(name, text, ["true", "false"]) === "true";
  if (!KindGuard.IsInteger(schema)) {
    if (text.length > schema.maxLength) throw badParameter(name, `Expected ${schema.maxLength} characters at most`);
    return text;
  }
  const { minimum = 0, maximum = Number.MAX_SAFE_INTEGER } = schema;
  const value = Number(text);
  if (/^\d+$/.test(text) && value >= minimum && value <= maximum) return value;
  throw badParameter(name, `Expected a whole number from ${minimum} to ${maximum}`);
}

/** What a server's OpenAPI document declares of each route. */
import type { Facts, Lines } from "../facts.ts";
import { fetchJson } from "./send.ts";

interface Schema {
  $ref?: string;
  type?: string | string[];
  const?: unknown;
  enum?: unknown[];
  anyOf?: Schema[];
  oneOf?: Schema[];
  items?: Schema;
  properties?: Record<string, Schema>;
  patternProperties?: Record<string, Schema>;
  required?: string[];
  maximum?: number;
  maxLength?: number;
  maxItems?: number;
  default?: string | number;
}

interface Content {
  required?: boolean;
  headers?: object;
  content?: Record<string, { schema: Schema }>;
}

interface Operation {
  operationId: string;
  security: object[];
  parameters?: { name: string; in: string; required?: boolean; schema: Schema }[];
  requestBody?: Content;
  responses: Record<string, Content>;
}

interface Document {
  paths: Record<string, Record<string, Operation>>;
  components: { schemas: Record<string, Schema> };
}

/** The members of a union, or the schema itself. */
function alternatives(schema: Schema, document: Document): Schema[] {
  const named = document.components.schemas[schema.$ref?.split("/").at(-1) ?? ""];
  const members = named ? [named] : (schema.anyOf ?? schema.oneOf);
  return members?.flatMap((member) => alternatives(member, document)) ?? [schema];
}

function typesOf(schemas: Schema[]): string[] {
  return [...new Set(schemas.flatMap(({ type = "any" }) => type))].sort();
}

/** Maps each key of these objects to its possible schemas. A map's keys are written `*`. */
function fieldsOf(schemas: Schema[], document: Document): Map<string, Schema[]> {
  const fields = new Map<string, Schema[]>();
  for (const { properties = {}, patternProperties = {} } of schemas) {
    const mapped = Object.values(patternProperties).map((schema) => ["*", schema] as const);
    for (const [key, schema] of [...Object.entries(properties), ...mapped]) {
      fields.getOrInsert(key, []).push(...alternatives(schema, document));
    }
  }
  return fields;
}

/** Gathers the lines of a schema and of all that is inside it. */
function describe(schemas: Schema[], path: string, options: { document: Document; linesOf: LinesOf }): Lines {
  const { document, linesOf } = options;
  const fields = fieldsOf(schemas, document);
  const objects = schemas.filter(({ properties }) => properties);
  const required = [...fields.keys()].filter(
    (key) => objects[0] && objects.every((one) => one.required?.includes(key)),
  );
  const items = schemas.flatMap((schema) => (schema.items ? alternatives(schema.items, document) : []));
  return Object.assign(
    linesOf({ path, schemas, fields, required }),
    items.length > 0 && describe(items, `${path}[]`, options),
    ...[...fields].map(([key, field]) => describe(field, `${path}.${key}`, options)),
  );
}

type LinesOf = (node: { path: string; schemas: Schema[]; fields: Map<string, Schema[]>; required: string[] }) => Lines;

/** A later release may accept more types in a request field, so each type is recorded as a separate word. */
const requestLines: LinesOf = ({ path, schemas, fields, required }) => {
  const given = schemas.filter(({ type }) => type !== "null");
  const values = given.map((schema) => schema.enum ?? ("const" in schema ? [schema.const] : []));
  const limits = given.flatMap((schema) => schema.maximum ?? schema.maxLength ?? schema.maxItems ?? []);
  const defaults = given.flatMap((schema) => schema.default ?? []);
  return {
    ...(fields.size > 0 && {
      [path]: [...fields].flatMap(([key, field]) => typesOf(field).map((type) => `${key}:${type}`)),
      [`${path} requires`]: required,
    }),
    ...(values[0] && values.every((some) => some.length > 0) && { [`${path} allows`]: values.flat().map(String) }),
    ...(limits.length > 0 && { [`${path} max`]: [Math.max(...limits)] }),
    ...(defaults.length > 0 && { [`${path} default`]: defaults }),
  };
};

/** A response field may not gain types, so its types are recorded together as one word. */
const responseLines: LinesOf = ({ path, schemas, fields, required }) => {
  const word = ([key, field]: [string, Schema[]]): string =>
    `${key}${required.includes(key) ? "" : "?"}:${typesOf(field).join("|")}`;
  if (fields.size > 0) return { [path]: [...fields].map(word) };
  return path.endsWith("[]") ? { [path]: [typesOf(schemas).join("|")] } : {};
};

function operationLines(operation: Operation, document: Document): Lines {
  const { operationId, security, parameters = [], requestBody, responses } = operation;
  const schemasOf = ({ content = {} }: Content = {}): Schema[] =>
    Object.values(content).flatMap(({ schema }) => alternatives(schema, document));
  const objectOf = (place: string): Schema => {
    const here = parameters.filter((parameter) => parameter.in === place);
    const required = here.filter((parameter) => parameter.required).map(({ name }) => name);
    return { properties: Object.fromEntries(here.map(({ name, schema }) => [name, schema])), required };
  };
  const request = { document, linesOf: requestLines };
  const headers = Object.keys(responses[200]?.headers ?? {});
  return {
    operation: [operationId],
    role: security.length === 0 ? ["none"] : security.map((scheme) => Object.keys(scheme)[0] ?? "none"),
    "it requires": requestBody?.required ? ["body"] : [],
    ...describe([objectOf("query")], "query", request),
    ...describe([objectOf("header")], "header", request),
    ...describe(schemasOf(requestBody), "body", request),
    ...describe(schemasOf(responses[200]), "response", { document, linesOf: responseLines }),
    ...(headers.length > 0 && { "response headers": headers }),
  };
}

/** Adds a subject for each route, such as `core GET /api/v1/findings`. */
export async function observeOpenApi(facts: Facts, server: { name: string; url: string }): Promise<void> {
  const document = (await fetchJson(server.url, { route: "GET /api/v1/openapi.json" })) as Document;
  for (const [path, operations] of Object.entries(document.paths)) {
    for (const [method, operation] of Object.entries(operations)) {
      facts.add(`${server.name} ${method.toUpperCase()} ${path}`, operationLines(operation, document));
    }
  }
  const problem = alternatives({ $ref: "Problem" }, document);
  facts.add(`${server.name} problem document`, describe(problem, "response", { document, linesOf: responseLines }));
}

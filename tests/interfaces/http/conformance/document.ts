/** Reads a deployment's OpenAPI document as a client generator would. */
import { Kind, type TSchema } from "@sinclair/typebox";
import { Errors } from "@sinclair/typebox/errors";
import type { Role } from "../../../../src/base/http/mod.ts";

type Content = Record<string, { schema: object }>;

export interface Operation {
  method: string;
  path: string;
  /** Undefined for an open route. */
  role: Role | undefined;
  parameters?: { name: string; in: string }[];
  requestBody?: { content: Content };
  responses: Record<string, { content: Content }>;
}

type Described = Omit<Operation, "method" | "path" | "role"> & { security: Record<string, unknown>[] };

export async function operationsAt(url: string): Promise<Operation[]> {
  const response = await fetch(`${url}/api/v1/openapi.json`);
  const { paths } = (await response.json()) as { paths: Record<string, Record<string, Described>> };
  return Object.entries(paths).flatMap(([path, methods]) =>
    Object.entries(methods).map(([method, operation]) => ({
      ...operation,
      method: method.toUpperCase(),
      path,
      role: Object.keys(operation.security[0] ?? {})[0] as Role | undefined,
    })),
  );
}

/** Where a response differs from the schema that was published for it. */
export function schemaViolations({ responses }: Operation, body: unknown): string[] {
  const schema = withKinds(responses[200]?.content["application/json"]?.schema) as TSchema;
  return Array.from(Errors(schema, body), ({ path, message }) => `${path}: ${message}`);
}

/** TypeBox checks by a symbol that JSON does not carry, so it is worked out again from the keywords. */
function withKinds(node: unknown): unknown {
  if (Array.isArray(node)) return node.map(withKinds);
  if (typeof node !== "object" || node === null) return node;
  const schema = Object.fromEntries(Object.entries(node).map(([key, value]) => [key, withKinds(value)]));
  return { ...schema, [Kind]: inferKind(schema) };
}

function inferKind(schema: Record<string, unknown>): string {
  if ("const" in schema) return "Literal";
  if (schema.anyOf) return "Union";
  if (schema.patternProperties) return "Record";
  return typeof schema.type === "string" ? schema.type.replace(/^./, (first) => first.toUpperCase()) : "Unknown";
}

import { type TSchema, Type } from "@sinclair/typebox";
import { ROLES, tokenVariable } from "../../base/http/mod.ts";
import { PROBLEM_STATUS, type ProblemCode } from "../../base/mod.ts";
import { IdentitySchema, ProblemSchema, SCHEMA_VERSION, type Site, WHOAMI_PATH } from "../../contracts/mod.ts";
import type { ProtocolRoute, Route } from "./route.ts";

export const HEALTH_PATH = "/healthz";
export const OPENAPI_PATH = "/api/v1/openapi.json";

const TEXT = Type.String();
const RETRY_AFTER = { "Retry-After": "Seconds to wait" };

/** The OpenAPI 3.1 description of these routes and of those that need no token. */
export function openApiDocument(routes: Route[], site?: Site, protocols: ProtocolRoute[] = []): object {
  const paths: Record<string, Record<string, object>> = {
    [HEALTH_PATH]: openOperation("health", "Check that the server is up", Type.Object({ status: Type.Literal("ok") })),
    [OPENAPI_PATH]: openOperation("openapi", "Get the OpenAPI description of this API", Type.Object({ openapi: TEXT })),
  };
  if (site) paths[WHOAMI_PATH] = { get: whoamiOperation() };
  for (const route of routes) {
    paths[route.path] = { ...paths[route.path], [route.method.toLowerCase()]: describeOperation(route) };
  }
  for (const route of protocols) paths[route.path] = { [route.method.toLowerCase()]: describeProtocolOperation(route) };
  const roles = new Set([...ROLES, ...protocols.map(({ role }) => role)]);
  const schemes = [...roles].map((role) => [
    role,
    { type: "http", scheme: "bearer", description: tokenVariable(role) },
  ]);
  return {
    openapi: "3.1.0",
    info: { title: "secops", version: SCHEMA_VERSION },
    paths,
    components: { schemas: { Problem: ProblemSchema }, securitySchemes: Object.fromEntries(schemes) },
  };
}

function openOperation(operationId: string, summary: string, schema: TSchema): Record<string, object> {
  return {
    get: { operationId, summary, security: [], responses: { 200: { description: summary, ...jsonContent(schema) } } },
  };
}

function whoamiOperation(): object {
  const summary = "Find out which server this is and which roles the caller has";
  return {
    operationId: "whoami",
    summary,
    security: [{}, ...ROLES.map((role) => ({ [role]: [] }))],
    responses: { 200: { description: summary, ...jsonContent(IdentitySchema) }, 401: describeProblem(401) },
  };
}

function describeOperation(route: Route): object {
  const { name, summary, role, id, query, body, response, headers } = route;
  const parameter = (location: string, name: string, schema: TSchema): object => ({
    name,
    in: location,
    required: location === "path",
    description: schema.description,
    schema,
  });
  return {
    operationId: name,
    summary,
    tags: [route.path.split("/")[3]],
    security: [{ [role]: [] }],
    parameters: [
      ...(id ? [parameter("path", "id", Type.String({ description: id }))] : []),
      ...Object.entries(query?.properties ?? {}).map(([name, schema]) => parameter("query", name, schema)),
      ...Object.entries(headers?.request ?? {}).map(([name, description]) =>
        parameter("header", name, Type.String({ description })),
      ),
    ],
    requestBody: body && { required: !route.optionalBody, ...jsonContent(body) },
    responses: {
      200: {
        description: summary,
        headers: describeHeaders(headers?.response),
        ...jsonContent(response, route.documents),
      },
      ...Object.fromEntries(problemStatuses(route).map((status) => [status, describeProblem(status)])),
    },
  };
}

function describeProtocolOperation({ name, summary, role, protocol }: ProtocolRoute): object {
  const content = Object.fromEntries(protocol.mediaTypes.map((type) => [type, { schema: Type.Object({}) }]));
  const errors = protocol.errors.map((status) => [
    status,
    { ...describeProblem(status), description: protocol.error, content },
  ]);
  return {
    operationId: name,
    summary,
    tags: [protocol.name],
    security: [{ [role]: [] }],
    parameters: [],
    requestBody: { required: true, description: protocol.body, content },
    responses: { 200: { description: protocol.response, content }, ...Object.fromEntries(errors) },
  };
}

function problemStatuses({ id, query, body, errors }: Route): number[] {
  const inputStatuses = [id && [400, 404, 422], query && [422], body && [400, 413, 422], errors];
  return [401, 403, 429, 500, 503, ...inputStatuses.flatMap((statuses) => statuses || [])];
}

function describeProblem(status: number): object {
  const codes = Object.keys(PROBLEM_STATUS).filter((code) => PROBLEM_STATUS[code as ProblemCode] === status);
  return {
    description: codes.join(", "),
    headers: status === 429 || status === 503 ? describeHeaders(RETRY_AFTER) : undefined,
    content: { "application/problem+json": { schema: { $ref: "#/components/schemas/Problem" } } },
  };
}

function describeHeaders(meanings: Record<string, string> = {}): object {
  return Object.fromEntries(
    Object.entries(meanings).map(([name, description]) => [name, { description, schema: TEXT }]),
  );
}

function jsonContent(schema: TSchema, otherTypes: string[] = []): object {
  const others = Object.fromEntries(otherTypes.map((type) => [type, { schema: TEXT }]));
  return { content: { "application/json": { schema }, ...others } };
}

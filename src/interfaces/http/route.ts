import type { Static, TObject, TSchema } from "@sinclair/typebox";
import type { Caller, LocalRole, Role } from "../../base/http/mod.ts";
import type { Fields, ProblemError } from "../../base/mod.ts";
import type { TokenScope } from "../../fleet/control/mod.ts";

/** A request that has been authenticated and validated. */
export interface Call<Query = unknown, Body = unknown> {
  /** The path's `{id}`, decoded once; empty for a route without one. */
  id: string;
  query: Query;
  /** It fits the route's schema. */
  body: Body;
  caller: Caller;
  /** The labels of all bridge tokens. */
  machines: ReadonlySet<string>;
  request: Request;
  /** Headers to add to the response. */
  headers: Record<string, string>;
  /** What the access log records as the request's subject. It starts as the ID. */
  subject: string;
}

/** One protected route. The router, the request handler and the OpenAPI document all work from these. */
export interface Route<
  Query extends TObject = TObject,
  Result extends TSchema = TSchema,
  Body extends TSchema = TSchema,
> {
  /** Its `operationId`. */
  name: string;
  summary: string;
  method: "GET" | "POST" | "PATCH";
  /** With at most one parameter, `{id}`. */
  path: string;
  role: Role;
  /** What `{id}` may be. */
  id?: string;
  query?: Query;
  /** Validated only after the token has been accepted, so an unauthenticated caller's body is never read. */
  body?: Body;
  /** Runs before validation, to fill in a field or to reject the body with a more specific code. */
  prepareBody?(body: Fields, call: Call): unknown;
  /** An empty body reads as `{}`. */
  optionalBody?: boolean;
  response: Result;
  /** The error statuses that it may return, besides those that follow from its inputs. */
  errors?: number[];
  /** It does not restrict a labelled token to its own machine, so it may not be served with the control routes. */
  unscoped?: boolean;
  /** The headers that it reads and sets, each with its meaning. */
  headers?: { request: Record<string, string>; response: Record<string, string> };
  /** The media types that it may answer in besides JSON, for which it returns a whole `Response`. */
  documents?: string[];
  handle(call: Call<Static<Query>, Static<Body>>): Static<Result> | Promise<Static<Result> | Response>;
}

/** A protected route whose bodies another protocol defines, those of its errors included. */
export interface ProtocolRoute extends Pick<Route, "name" | "summary" | "method" | "path"> {
  role: LocalRole;
  /** For the OpenAPI document: what its bodies are, in words, and the error statuses that it may return. */
  protocol: { name: string; mediaTypes: string[]; body: string; response: string; error: string; errors: number[] };
  /** Called only after the token has been accepted. It may throw a `ProblemError`. */
  handle(request: Request, caller: Caller): Promise<Response>;
  refuse(problem: ProblemError, request: Request, headers?: Record<string, string>): Response;
}

/** A route that needs no token: the dashboard's files, and signing in. Its path may end in `*`. */
export interface OpenRoute {
  method: "GET" | "POST";
  path: string;
  handle(request: Request): Promise<Response>;
}

/** Checks a handler against its route's schemas at compile time, so that responses need no validation at run time. */
export function defineRoute<Query extends TObject, Result extends TSchema, Body extends TSchema>(
  route: Route<Query, Result, Body>,
): Route {
  return route as Route;
}

/** The machine that a call's bridge token is restricted to. A token without a label is not restricted. */
export function getTokenScope({ caller: { label }, machines }: Call): TokenScope | undefined {
  return label === undefined ? undefined : { machine: label, labelledMachines: machines };
}

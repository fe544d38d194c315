import type { Static, TObject, TSchema } from "@sinclair/typebox";
import type { Caller, Role } from "../../base/http/mod.ts";
import type { Fields } from "../../base/mod.ts";
import type { TokenScope } from "../../fleet/control/mod.ts";

/** A request that has passed the gate. */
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
  /** Headers to add to the answer. */
  headers: Record<string, string>;
  /** What the access log says was asked for. It starts as the ID. */
  subject: string;
}

/** One protected route. The router, the gate and the OpenAPI document are all made from these. */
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
  /** Enforced once the token has been accepted, so a stranger's body is never read. */
  body?: Body;
  /** Sees the body before the schema does, to fill in a field or to refuse it with a more exact code. */
  prepareBody?(body: Fields, call: Call): unknown;
  /** An empty body reads as `{}`. */
  optionalBody?: boolean;
  response: Result;
  /** The statuses that it refuses with, besides those that follow from its inputs. */
  errors?: number[];
  /** It would let a labelled token speak for any machine, so it may not be served beside the control routes. */
  unscoped?: boolean;
  /** The headers that it reads and sets, each with its meaning. */
  headers?: { request: Record<string, string>; response: Record<string, string> };
  handle(call: Call<Static<Query>, Static<Body>>): Static<Result> | Promise<Static<Result>>;
}

/** What is served without a token: the page, and signing in to it. Its path may end in `*`. */
export interface OpenRoute {
  method: "GET" | "POST";
  path: string;
  handle(request: Request): Promise<Response>;
}

/** Holds a handler to its route's contracts at compile time, so that no answer is validated at run time. */
export function defineRoute<Query extends TObject, Result extends TSchema, Body extends TSchema>(
  route: Route<Query, Result, Body>,
): Route {
  return route as Route;
}

/** The machine that a call's bridge token is held to. One without a label is held to none. */
export function getTokenScope({ caller: { label }, machines }: Call): TokenScope | undefined {
  return label === undefined ? undefined : { machine: label, labelledMachines: machines };
}

import type { Static, TObject, TSchema } from "@sinclair/typebox";
import type { Caller, Role } from "./tokens.ts";

/** A request that has passed the gate. */
export interface Call<Query = unknown> {
  /** The path's `{id}`, decoded once; empty for a route without one. */
  id: string;
  query: Query;
  /** Parsed JSON of bounded size and depth. The route checks its shape, so that it can choose the code. */
  body: unknown;
  caller: Caller;
  request: Request;
  /** Headers to add to the answer. */
  headers: Record<string, string>;
  /** What the access log says was asked for. It starts as the ID. */
  subject: string;
}

/** One protected route. The router, the gate and the OpenAPI document are all made from these. */
export interface Route<Query extends TObject = TObject, Answer extends TSchema = TSchema> {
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
  body?: TSchema;
  answer: Answer;
  /** The headers that it reads and sets, each with its meaning. */
  headers?: { request: Record<string, string>; response: Record<string, string> };
  handle(call: Call<Static<Query>>): Static<Answer> | Promise<Static<Answer>>;
}

/** Holds a handler to its route's contracts at compile time, so that no answer is validated at run time. */
export function defineRoute<Query extends TObject, Answer extends TSchema>(route: Route<Query, Answer>): Route {
  return route as Route;
}

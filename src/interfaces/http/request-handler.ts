/** What every protected request goes through: authentication, the rate limit, input validation and the access log. */

import type { AccessLog } from "../../audit/access-log/mod.ts";
import type { Caller, Role, Tokens } from "../../base/http/mod.ts";
import { createRateLimiter } from "../../base/http/mod.ts";
import { PROBLEM_STATUS, ProblemError, requireObject, UnavailableError } from "../../base/mod.ts";
import { checkBody } from "../../base/validate/mod.ts";
import { type Identity, type Site, type Visitor, WHOAMI_PATH } from "../../contracts/mod.ts";
import { readJson } from "./body.ts";
import { readId, readQuery } from "./parameters.ts";
import { jsonResponse, problemResponse } from "./responses.ts";
import type { Call, ProtocolRoute, Route } from "./route.ts";

export interface RequestHandlerOptions {
  tokens: Tokens;
  /**
   * Identifies a request's sign-in cookie. It is called only without an `Authorization` header, and may throw a
   * `ProblemError`.
   */
  identifyCookie?(request: Request): Visitor | undefined;
  accessLog: AccessLog;
  /** Requests a minute for each token; 0 for no limit. */
  rateLimit: number;
  now(): number;
  /** Receives internal errors, whose details the caller never sees. */
  onError(error: unknown): void;
  /** Whether an error that did not come through the store interface means that the store is busy or failing. */
  isUnavailable?(error: unknown): boolean;
}

export interface RequestHandler {
  serve(route: Route, request: Request): Promise<Response>;
  /** Takes a request of any method. */
  serveProtocol(route: ProtocolRoute, request: Request): Promise<Response>;
  whoami(site: Site, request: Request): Promise<Response>;
  /** Rejects a request that reached no route. */
  reject(error: unknown, headers?: Record<string, string>, respond?: typeof problemResponse): Response;
}

interface Refusal {
  problem: ProblemError;
  caller?: Caller;
  headers?: Record<string, string>;
}

/** An unknown method and path are logged as this, so that a caller cannot fill the log by varying them. */
const NO_ROUTE = { method: "*", path: "*" };

const UNKNOWN_TOKEN = "Send a known token as Authorization: Bearer";

export function createRequestHandler(options: RequestHandlerOptions): RequestHandler {
  const { tokens, accessLog } = options;
  const secondsToWait = createRateLimiter(options.rateLimit, options.now);

  /** The rate limiter identifies a caller by object identity, so each signed-in actor and role keeps one object. */
  const cookieCallers = new Map<string, Caller>();

  function cookieCaller({ actor }: Visitor, role: Role): Caller {
    const key = `${role} ${actor}`;
    const caller = cookieCallers.get(key) ?? { role, label: undefined, actor };
    cookieCallers.set(key, caller);
    return caller;
  }

  /** Returns one caller for a token, one for each role of a cookie, and none if the request is not authenticated. */
  async function authenticate(request: Request): Promise<Caller[]> {
    const header = request.headers.get("authorization");
    const visitor = header === null ? options.identifyCookie?.(request) : undefined;
    if (visitor) return visitor.roles.map((role) => cookieCaller(visitor, role));
    const caller = await tokens.identify(header);
    return caller ? [caller] : [];
  }

  function toProblem(error: unknown): ProblemError {
    if (error instanceof ProblemError) return error;
    if (error instanceof UnavailableError) return new ProblemError("unavailable", error.message);
    options.onError(error);
    return options.isUnavailable?.(error)
      ? new ProblemError("unavailable", "The store cannot be used just now")
      : new ProblemError("internal_error", "The request failed, and the server's log says why");
  }

  function rejectAndCount(
    { method, path }: typeof NO_ROUTE,
    { problem, caller, headers }: Refusal,
    respond = problemResponse,
  ): Response {
    accessLog.tally({ caller, method, route: path, status: PROBLEM_STATUS[problem.code], code: problem.code });
    return respond(problem, headers);
  }

  async function admit({ role }: Route | ProtocolRoute, request: Request): Promise<Caller | Refusal> {
    const callers = await authenticate(request).catch(toProblem);
    if (callers instanceof ProblemError) return { problem: callers };
    const caller = callers.find((known) => known.role === role) ?? callers[0];
    if (!caller) return { problem: new ProblemError("unauthenticated", UNKNOWN_TOKEN) };
    if (caller.role !== role) {
      const detail = `This route takes the ${role} token, not the ${caller.role} token`;
      return { problem: new ProblemError("wrong_token", detail), caller };
    }
    const wait = secondsToWait(caller);
    if (wait === 0) return caller;
    const problem = new ProblemError("rate_limited", `This token may make ${options.rateLimit} requests a minute`);
    return { problem, caller, headers: { "retry-after": `${wait}` } };
  }

  async function runRoute(route: Route, request: Request, caller: Caller): Promise<Response> {
    const call: Call<Record<string, unknown>> = {
      id: "",
      query: {},
      body: undefined,
      caller,
      machines: tokens.machines,
      request,
      headers: {},
      subject: "",
    };
    let response: Response;
    let problem: ProblemError | undefined;
    try {
      const url = new URL(request.url);
      call.id = call.subject = readId(route.path, url);
      call.query = readQuery(route.query, url);
      if (route.body) {
        const sent = requireObject(await readJson(request, route.optionalBody));
        // Only programs hold a bridge token, so a word in another spelling is a bug there and not a typing slip.
        call.body = checkBody(route.body, route.prepareBody?.(sent, call) ?? sent, { exact: route.role === "bridge" });
      }
      const result = await route.handle(call);
      response = result instanceof Response ? result : jsonResponse(result, call.headers);
    } catch (error) {
      problem = toProblem(error);
      response = problemResponse(problem);
    }
    const { method, path } = route;
    accessLog.record(
      { caller, method, route: path, status: response.status, code: problem?.code },
      tokens.mask(call.subject),
    );
    return response;
  }

  return {
    async serve(route, request) {
      const admitted = await admit(route, request);
      return "problem" in admitted ? rejectAndCount(route, admitted) : runRoute(route, request, admitted);
    },
    async serveProtocol(route, request) {
      const refuse: typeof problemResponse = (problem, headers) => route.refuse(problem, request, headers);
      if (request.method !== route.method) {
        const problem = new ProblemError("method_not_allowed", `This path takes only ${route.method}`);
        return rejectAndCount(NO_ROUTE, { problem, headers: { allow: route.method } }, refuse);
      }
      const admitted = await admit(route, request);
      if ("problem" in admitted) return rejectAndCount(route, admitted, refuse);
      const outcome = await route.handle(request, admitted).catch(toProblem);
      const [response, code] = outcome instanceof ProblemError ? [refuse(outcome), outcome.code] : [outcome];
      accessLog.record(
        { caller: admitted, method: route.method, route: route.path, status: response.status, code },
        "",
      );
      return response;
    },
    async whoami({ server, workspace }, request) {
      const callers = await authenticate(request);
      const [caller] = callers;
      // An unknown token is an error here too, so that attempts to guess one show in the access log.
      const route = { method: "GET", path: WHOAMI_PATH };
      if (!caller && request.headers.has("authorization")) {
        return rejectAndCount(route, { problem: new ProblemError("unauthenticated", UNKNOWN_TOKEN) });
      }
      const roles = callers.flatMap(({ role }) => (role === "ingest" ? [] : role));
      if (caller && roles.length === 0) {
        return rejectAndCount(route, {
          problem: new ProblemError("wrong_token", "The ingest token may only send OTLP"),
          caller,
        });
      }
      const details = caller && { actor: caller.actor, workspace };
      return jsonResponse({ server, roles, ...details } satisfies Identity);
    },
    reject: (error, headers, respond) => rejectAndCount(NO_ROUTE, { problem: toProblem(error), headers }, respond),
  };
}

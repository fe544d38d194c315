/** What every protected request goes through: its token, its rate, its input, and a line in the access log. */

import type { AccessLog } from "../../audit/access-log/mod.ts";
import type { Caller, Role, Tokens } from "../../base/http/mod.ts";
import { createRateLimiter } from "../../base/http/mod.ts";
import { PROBLEM_STATUS, ProblemError, requireObject, UnavailableError } from "../../base/mod.ts";
import { checkBody } from "../../base/validate/mod.ts";
import { type Identity, type Site, type Visitor, WHOAMI_PATH } from "../../contracts/mod.ts";
import { readJson } from "./body.ts";
import { readId, readQuery } from "./parameters.ts";
import { jsonResponse, problemResponse } from "./responses.ts";
import type { Call, Route } from "./route.ts";

export interface RequestHandlerOptions {
  tokens: Tokens;
  /** Whose cookie a request has. It is asked only when there is no `Authorization`, and may throw a refusal. */
  visitor?(request: Request): Visitor | undefined;
  accessLog: AccessLog;
  /** Requests a minute for each token; 0 for no limit. */
  rateLimit: number;
  now(): number;
  /** Is told of a fault of our own, of which the caller learns nothing. */
  onError(error: unknown): void;
  /** Whether an error that did not come through the store interface means that the store is busy or failing. */
  isUnavailable?(error: unknown): boolean;
}

export interface RequestHandler {
  serve(route: Route, request: Request): Promise<Response>;
  whoami(site: Site, request: Request): Promise<Response>;
  /** Refuses a request that reached no route. */
  reject(error: unknown, headers?: Record<string, string>): Response;
}

/** Whatever a stranger sends as method and path is logged as this, so that varying them adds no rows. */
const NO_ROUTE = { method: "*", path: "*" };

const UNKNOWN = "Send a known token as Authorization: Bearer";

export function createRequestHandler(options: RequestHandlerOptions): RequestHandler {
  const { tokens, accessLog } = options;
  const secondsToWait = createRateLimiter(options.rateLimit, options.now);

  /** The rate limiter knows a caller by its object. */
  const visiting = new Map<string, Caller>();

  function callerOf({ actor }: Visitor, role: Role): Caller {
    const key = `${role} ${actor}`;
    const caller = visiting.get(key) ?? { role, label: undefined, actor };
    visiting.set(key, caller);
    return caller;
  }

  /** One for a token, one for each role of a cookie, and none for a stranger. */
  async function callersOf(request: Request): Promise<Caller[]> {
    const header = request.headers.get("authorization");
    const visitor = header === null ? options.visitor?.(request) : undefined;
    if (visitor) return visitor.roles.map((role) => callerOf(visitor, role));
    const caller = await tokens.identify(header);
    return caller ? [caller] : [];
  }

  function problemOf(error: unknown): ProblemError {
    if (error instanceof ProblemError) return error;
    if (error instanceof UnavailableError) return new ProblemError("unavailable", error.message);
    options.onError(error);
    return options.isUnavailable?.(error)
      ? new ProblemError("unavailable", "The store cannot be used just now")
      : new ProblemError("internal_error", "The request failed, and the server's log says why");
  }

  function refuse(
    { method, path }: typeof NO_ROUTE,
    problem: ProblemError,
    { caller, headers }: { caller?: Caller; headers?: Record<string, string> } = {},
  ): Response {
    accessLog.tally({ caller, method, route: path, status: PROBLEM_STATUS[problem.code], code: problem.code });
    return problemResponse(problem, headers);
  }

  async function admit(route: Route, request: Request, caller: Caller): Promise<Response> {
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
        call.body = checkBody(route.body, route.prepareBody?.(sent, call) ?? sent);
      }
      response = jsonResponse(await route.handle(call), call.headers);
    } catch (error) {
      problem = problemOf(error);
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
      const callers = await callersOf(request).catch(problemOf);
      if (callers instanceof ProblemError) return refuse(route, callers);
      const caller = callers.find(({ role }) => role === route.role) ?? callers[0];
      if (!caller) return refuse(route, new ProblemError("unauthenticated", UNKNOWN));
      if (caller.role !== route.role) {
        const detail = `This route takes the ${route.role} token, not the ${caller.role} token`;
        return refuse(route, new ProblemError("wrong_token", detail), { caller });
      }
      const wait = secondsToWait(caller);
      if (wait === 0) return admit(route, request, caller);
      const detail = `This token may make ${options.rateLimit} requests a minute`;
      return refuse(route, new ProblemError("rate_limited", detail), { caller, headers: { "retry-after": `${wait}` } });
    },
    async whoami({ server, workspace }, request) {
      const callers = await callersOf(request);
      const [caller] = callers;
      // So that guessing at tokens shows in the log here as it does anywhere.
      if (!caller && request.headers.has("authorization")) {
        return refuse({ method: "GET", path: WHOAMI_PATH }, new ProblemError("unauthenticated", UNKNOWN));
      }
      const known = caller && { actor: caller.actor, workspace };
      return jsonResponse({ server, roles: callers.map(({ role }) => role), ...known } satisfies Identity);
    },
    reject: (error, headers) => refuse(NO_ROUTE, problemOf(error), { headers }),
  };
}

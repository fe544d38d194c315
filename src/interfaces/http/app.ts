import { Elysia, type ElysiaAdapter } from "elysia";
import { ProblemError } from "../../base/mod.ts";
import { type Site, WHOAMI_PATH } from "../../contracts/mod.ts";
import { CONTROL_PATH } from "./control-routes.ts";
import { HEALTH_PATH, OPENAPI_PATH, openApiDocument } from "./openapi.ts";
import { createRequestHandler, type RequestHandler, type RequestHandlerOptions } from "./request-handler.ts";
import { jsonResponse } from "./responses.ts";
import type { OpenRoute, ProtocolRoute, Route } from "./route.ts";

export interface HttpAppOptions extends RequestHandlerOptions {
  routes: Route[];
  protocols?: ProtocolRoute[];
  open?: OpenRoute[];
  /** If this is set, the app serves the `whoami` route. */
  site?: Site;
  /** Sees every request first, and returns an error to reject it. */
  checkRequest?(request: Request): ProblemError | undefined;
  /** workerd needs `CloudflareAdapter`, and needs the app to be created at the top level of its module. */
  adapter?: ElysiaAdapter;
}

/** Returns the compiled app, whose `fetch` handles a request. */
export function createHttpApp(options: HttpAppOptions): Elysia {
  const { routes, protocols = [], open = [], site, checkRequest, adapter } = options;
  if (routes.some(({ unscoped }) => unscoped) && routes.some(({ path }) => path.startsWith(CONTROL_PATH))) {
    throw new Error(
      "Cannot serve the control routes beside a sync that is not scoped: use sharedRoutes(ontology, control)",
    );
  }
  const handler = createRequestHandler(options);
  const app = new Elysia({ adapter });
  let document: object | undefined;

  app.onRequest(({ request }) => {
    const problem = checkRequest?.(request);
    if (!problem) return undefined;
    const route = protocols.find(({ path }) => path === pathOf(request));
    return handler.reject(problem, {}, route && (() => route.refuse(problem, request)));
  });
  app.onError(({ code, error, request }) =>
    code === "NOT_FOUND" ? rejectUnknownRoute(handler, routes, request) : handler.reject(error),
  );
  app.get(HEALTH_PATH, () => jsonResponse({ status: "ok" }));
  app.get(OPENAPI_PATH, () => {
    document ??= openApiDocument(routes, site, protocols);
    return jsonResponse(document);
  });
  if (site) app.get(WHOAMI_PATH, ({ request }) => handler.whoami(site, request));
  for (const { method, path, handle } of open) {
    app.route(method, path, ({ request }) => handle(request), { parse: "none" });
  }
  // Elysia is given no schemas, because it would read and validate a body before the caller's token was checked.
  for (const route of routes) {
    app.route(route.method, route.path.replace("{id}", ":id"), ({ request }) => handler.serve(route, request), {
      parse: "none",
    });
  }
  for (const route of protocols) {
    app.all(route.path, ({ request }) => handler.serveProtocol(route, request), { parse: "none" });
  }
  return app.compile();
}

function pathOf({ url }: Request): string {
  return url.replace(/^\w+:\/\/[^/]*|\?.*$/g, "");
}

function rejectUnknownRoute(handler: RequestHandler, routes: Route[], request: Request): Response {
  const segments = pathOf(request).split("/");
  const matchesPath = (template: string[]): boolean =>
    template.length === segments.length && template.every((part, at) => part === "{id}" || part === segments[at]);
  const allow = [...routes, ...[HEALTH_PATH, OPENAPI_PATH].map((path) => ({ method: "GET", path }))]
    .filter(({ method, path }) => method !== request.method && matchesPath(path.split("/")))
    .map(({ method }) => method)
    .join(", ");
  if (allow) return handler.reject(new ProblemError("not_found", `This path takes only ${allow}`), { allow });
  const detail = `There is no such route: ${OPENAPI_PATH} lists them. In an ID, / is written %2F`;
  return handler.reject(new ProblemError("not_found", detail));
}

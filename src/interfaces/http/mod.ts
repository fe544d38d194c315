/**
 * The HTTP app that the core and the edge share: routing, authentication, the access log and their common routes. Pure.
 */

export { createHttpApp, type HttpAppOptions } from "./app.ts";
export { readJson } from "./body.ts";
export { sharedRoutes } from "./control-routes.ts";
export { buildOverview, buildTimeAxis, type FindingGroup } from "./finding-overview.ts";
export { ontologyRoutes } from "./ontology-routes.ts";
export { jsonResponse, protocolResponse } from "./responses.ts";
export { type Call, defineRoute, type OpenRoute, type ProtocolRoute, type Route } from "./route.ts";

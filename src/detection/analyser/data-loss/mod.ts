/** Databases and infrastructure destroyed, judged by what the session had been shown. */
export { analyseQuery, type NamedConnection } from "./databases.ts";
export { analyseResourceOperation, isDestroyingVerb, type ResourceOperation } from "./resources.ts";

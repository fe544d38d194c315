/** The context that a model is given about an entity, and its answer, checked against that context and kept. */
export { buildContext, type ModelContext } from "./context.ts";
export { complete, endpointOf } from "./endpoint.ts";
export { explainEntity } from "./explain.ts";
export { groundReply } from "./ground.ts";
export { parseReply } from "./reply.ts";
export { findModelResult, listModelResults, namesOfEntity, type PlacedResult } from "./results.ts";
export { createScrubber, type Scrub, scrubTo } from "./scrub.ts";

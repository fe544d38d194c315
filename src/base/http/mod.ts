/** HTTP for clients and servers: bounded requests, backoff, tokens, host checks and rate limits. Pure. */

export { backoffMs, isWaiting } from "./backoff.ts";
export { cannotListen, hostScreen, isLoopback, urlOf } from "./hosts.ts";
export { isLoopbackName } from "./loopback.ts";
export { type Outcome, outcomeOfError, outcomeOfStatus } from "./outcome.ts";
export { httpUrlOf, type PostOptions, post, type Reply } from "./post.ts";
export { createRateLimiter, parseRateLimit } from "./rate-limit.ts";
export { readBody } from "./read-body.ts";
export { RequestError, request } from "./request.ts";
export { secondsToWait } from "./retry-after.ts";
export { type Caller, parseTokens, ROLES, type Role, type Tokens, tokenVariable } from "./tokens.ts";

/** HTTP for clients and servers: bounded requests, backoff, tokens, host checks and rate limits. Pure. */

export { backoffMs, isWaiting } from "./backoff.ts";
export {
  type Caller,
  LOCAL_ROLES,
  type LocalRole,
  parseTokens,
  ROLES,
  type Role,
  type Tokens,
  tokenVariable,
} from "./bearer-tokens.ts";
export { cannotListen, createHostCheck, formatServerUrl, isLoopback } from "./hosts.ts";
export { isLoopbackName } from "./loopback.ts";
export { classifyError, classifyStatus, type SendOutcome } from "./outcome.ts";
export { type PostOptions, type PostResponse, parseHttpUrl, post } from "./post.ts";
export { createRateLimiter, parseRateLimit } from "./rate-limit.ts";
export { readBody } from "./read-body.ts";
export { RequestError, request } from "./request.ts";
export { retryAfterSeconds } from "./retry-after.ts";

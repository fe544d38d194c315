import { SecopsError } from "./errors.ts";

/** Each error code, with its HTTP status. */
export const PROBLEM_STATUS = {
  malformed_payload: 400,
  unauthenticated: 401,
  wrong_token: 403,
  workspace_out_of_scope: 403,
  not_found: 404,
  method_not_allowed: 405,
  lease_lost: 409,
  invalid_transition: 409,
  payload_too_large: 413,
  unsupported_media_type: 415,
  invalid_id: 422,
  invalid_package_version: 422,
  unknown_entity_type: 422,
  unknown_relationship_type: 422,
  invalid_request: 422,
  idempotency_key_reused: 422,
  rate_limited: 429,
  internal_error: 500,
  unavailable: 503,
} as const;
export type ProblemCode = keyof typeof PROBLEM_STATUS;

/** What is wrong with one part of a request. */
export interface Fault {
  /** A JSON Pointer into the body, such as `/entities/3/id`, or a parameter's name. */
  path: string;
  message: string;
}

/** An error with a problem code, for a request that is refused. Its message is safe to show to the caller. */
export class ProblemError extends SecopsError {
  override name = "ProblemError";

  constructor(
    readonly code: ProblemCode,
    detail: string,
    readonly errors?: Fault[],
  ) {
    super(detail);
  }
}

export function badParameter(name: string, message: string): ProblemError {
  return new ProblemError("invalid_request", `${name}: ${message}`, [{ path: name, message }]);
}

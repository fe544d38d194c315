import { PROBLEM_STATUS, type ProblemCode, type ProblemError } from "../../base/mod.ts";
import type { Problem } from "../../contracts/mod.ts";

const HEADERS = {
  "cache-control": "no-store",
  "x-content-type-options": "nosniff",
  "content-security-policy": "default-src 'none'; frame-ancestors 'none'",
};

const TITLES: Record<ProblemCode, string> = {
  malformed_payload: "Malformed request",
  unauthenticated: "Not authenticated",
  wrong_token: "Wrong token",
  workspace_out_of_scope: "Workspace out of scope",
  not_found: "Not found",
  method_not_allowed: "Method not allowed",
  lease_lost: "Lease lost",
  invalid_transition: "Invalid transition",
  payload_too_large: "Payload too large",
  unsupported_media_type: "Unsupported media type",
  invalid_id: "Invalid ID",
  invalid_package_version: "Invalid package version",
  unknown_entity_type: "Unknown entity type",
  unknown_relationship_type: "Unknown relationship type",
  invalid_request: "Invalid request",
  idempotency_key_reused: "Idempotency key reused",
  rate_limited: "Too many requests",
  internal_error: "Internal error",
  unavailable: "Unavailable",
};

const PROBLEM_HEADERS: Partial<Record<ProblemCode, Record<string, string>>> = {
  unauthenticated: { "www-authenticate": 'Bearer realm="secops"' },
  unavailable: { "retry-after": "1" },
};

export function jsonResponse(value: unknown, headers: Record<string, string> = {}): Response {
  return new Response(JSON.stringify(value), {
    headers: { ...HEADERS, "content-type": "application/json", ...headers },
  });
}

export function problemResponse(error: ProblemError, headers: Record<string, string> = {}): Response {
  const { code, message: detail, errors } = error;
  const problem: Problem = { status: PROBLEM_STATUS[code], title: TITLES[code], detail, code, errors };
  return new Response(JSON.stringify(problem), {
    status: problem.status,
    headers: { ...HEADERS, "content-type": "application/problem+json", ...PROBLEM_HEADERS[code], ...headers },
  });
}

/** A response whose body another protocol defines. If it reports a `problem`, it has that one's status and headers. */
export function protocolResponse(
  body: string | Uint8Array<ArrayBuffer> | ReadableStream<Uint8Array>,
  { type, problem, headers }: { type: string; problem?: ProblemError; headers?: Record<string, string> },
): Response {
  return new Response(body, {
    status: problem ? PROBLEM_STATUS[problem.code] : 200,
    headers: { ...HEADERS, "content-type": type, ...(problem && PROBLEM_HEADERS[problem.code]), ...headers },
  });
}

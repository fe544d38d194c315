import { readBody } from "../../base/http/mod.ts";
import { ProblemError } from "../../base/mod.ts";

/** Enough for a message of 4,096 three-byte characters, percent-encoded, plus the other fields. */
const MAX_BYTES = 64 * 1024;

/** Reads a form-encoded body. It stops reading as soon as the body turns out to be too large. */
export async function readForm(request: Request): Promise<URLSearchParams> {
  const { headers } = request;
  const tooLarge = new ProblemError("payload_too_large", `The body is larger than ${MAX_BYTES} bytes`);
  if (Number(headers.get("content-length")) > MAX_BYTES) throw tooLarge;
  if (!/^application\/x-www-form-urlencoded\s*(?:;|$)/i.test(headers.get("content-type") ?? "")) {
    throw new ProblemError("malformed_payload", "The body must be application/x-www-form-urlencoded");
  }
  const text = await readBody(request, MAX_BYTES).catch(() => {
    throw new ProblemError("malformed_payload", "The body ended early");
  });
  if (text === undefined) throw tooLarge;
  return new URLSearchParams(text);
}

import { ProblemError } from "../../contracts/mod.ts";

/** A message of 4,096 characters, each of three bytes and percent-encoded, leaves room for the other fields. */
const MAX_BYTES = 64 * 1024;

/** A request's form. One that is too large is refused as soon as that shows. */
export async function readForm({ headers, body }: Request): Promise<URLSearchParams> {
  const tooLarge = new ProblemError("payload_too_large", `The body is larger than ${MAX_BYTES} bytes`);
  if (Number(headers.get("content-length")) > MAX_BYTES) throw tooLarge;
  if (!/^application\/x-www-form-urlencoded\s*(?:;|$)/i.test(headers.get("content-type") ?? "")) {
    throw new ProblemError("malformed_payload", "The body must be application/x-www-form-urlencoded");
  }
  const chunks: Uint8Array[] = [];
  let bytes = 0;
  try {
    for await (const chunk of body ?? []) {
      bytes += chunk.length;
      if (bytes > MAX_BYTES) break;
      chunks.push(chunk);
    }
  } catch {
    throw new ProblemError("malformed_payload", "The body ended early");
  }
  if (bytes > MAX_BYTES) throw tooLarge;
  return new URLSearchParams(Buffer.concat(chunks).toString());
}

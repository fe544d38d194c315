import { ProblemError } from "../../base/mod.ts";
import { ONTOLOGY_LIMITS } from "../../contracts/mod.ts";

const MAX_BYTES = ONTOLOGY_LIMITS.batchBytes;
/** Far more than any valid body needs, and far less than would exhaust a stack. */
const MAX_DEPTH = 32;
const [QUOTE, BACKSLASH, OPEN_LIST, CLOSE_LIST, OPEN_OBJECT, CLOSE_OBJECT] = new TextEncoder().encode('"\\[]{}');

/** Parses a request's JSON. A body that is too large or too deep is rejected without reading the rest of it. */
export async function readJson(request: Request, optional = false): Promise<unknown> {
  if (Number(request.headers.get("content-length")) > MAX_BYTES) throw tooLarge();
  try {
    return JSON.parse((await readText(request)) || (optional ? "{}" : ""));
  } catch (error) {
    // The parser's own message would quote the body, which may hold a secret.
    throw error instanceof ProblemError ? error : malformed("The body is not complete, valid JSON in UTF-8");
  }
}

async function readText({ body }: Request): Promise<string> {
  if (!body) return "";
  const reader = body.getReader();
  // The decoder drops a byte order mark.
  const decoder = new TextDecoder("utf-8", { fatal: true });
  const checkDepth = depthChecker();
  let text = "";
  let bytes = 0;
  try {
    for (let chunk = await reader.read(); !chunk.done; chunk = await reader.read()) {
      bytes += chunk.value.length;
      if (bytes > MAX_BYTES) throw tooLarge();
      checkDepth(chunk.value);
      text += decoder.decode(chunk.value, { stream: true });
    }
    return text + decoder.decode();
  } catch (error) {
    await reader.cancel();
    throw error;
  }
}

/** Counts the brackets outside strings, across chunks. In UTF-8 their bytes never occur inside another character. */
function depthChecker(): (chunk: Uint8Array) => void {
  let depth = 0;
  let inString = false;
  let escaped = false;
  return (chunk) => {
    for (let index = 0; index < chunk.length; index++) {
      const byte = chunk[index];
      if (escaped) escaped = false;
      else if (byte === QUOTE) inString = !inString;
      else if (inString) escaped = byte === BACKSLASH;
      else if (byte === CLOSE_LIST || byte === CLOSE_OBJECT) depth--;
      else if ((byte === OPEN_LIST || byte === OPEN_OBJECT) && ++depth > MAX_DEPTH) {
        throw malformed(`The body is nested more than ${MAX_DEPTH} levels deep`);
      }
    }
  };
}

function tooLarge(): ProblemError {
  const message = `The body is larger than ${MAX_BYTES} bytes`;
  return new ProblemError("payload_too_large", message, [{ path: "", message }]);
}

function malformed(message: string): ProblemError {
  return new ProblemError("malformed_payload", message, [{ path: "", message }]);
}

/** Parses JSON, and finds the line of a syntax error. The built-in parser gives none, and quotes text that may be a secret. */
import { cannotRead } from "../../base/files/mod.ts";
import { parseJson as parseStrictJson } from "../../base/mod.ts";
import { createJsonStream, JsonSyntaxError, prune, type Shape } from "../../base/parsing/mod.ts";
import { errorAtLine, type ManifestFile, truncatedError } from "./manifest.ts";

/** The needed parts of a JSON file, which may have comments and trailing commas. */
export function parseJson(source: ManifestFile, shape: Shape): unknown {
  const { path, head, length, budget } = source;
  const small = head.length === length ? parseStrictJson(head) : undefined;
  if (small !== undefined) return prune(small, shape, budget);
  const stream = createJsonStream(shape, budget);
  try {
    for (const chunk of source.chunks()) stream.write(chunk);
    const documents = stream.end();
    if (documents.length > 1) throw cannotRead(path, "it holds more than one JSON document");
    return documents[0];
  } catch (error) {
    if (!(error instanceof JsonSyntaxError)) throw error;
    const isAtEnd = error.isCutShort || error.line >= source.lastLine;
    throw isAtEnd ? truncatedError(source, "not valid JSON") : errorAtLine(path, error.line, "not valid JSON");
  }
}

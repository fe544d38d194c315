import { RUNTIMES } from "../registry.ts";
import { createContext } from "../shared/context.ts";
import type { Parser } from "../shared/records/parser.ts";
import { OPENCLAW } from "./runtime-name.ts";
import { openClawParser, type TranscriptOrigin } from "./transcript.ts";

/** A parser for transcript records that the caller already has in memory, and so does not find by discovery. */
export function standaloneOpenClawParser(origin: TranscriptOrigin, saved: object | undefined): Parser {
  return openClawParser(createContext(OPENCLAW, RUNTIMES), origin, saved);
}

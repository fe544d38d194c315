/** Shortens an agent's large records. What is cut out of a text is searched, so that planted instructions are kept. */
import {
  JsonShortener,
  type Shortened,
  type ShortenLimits,
  type ShortenOptions,
  shortenIfLarge,
} from "../../../base/large-json/mod.ts";
import { findInjectedPassage as findPassage } from "../../../detection/analyser/mod.ts";

export function createShortener(options: ShortenOptions = {}): JsonShortener {
  return new JsonShortener({ findPassage, ...options });
}

/** Undefined if the record is over the size limit. */
export function shortenRecord(
  chunks: Iterable<Uint8Array> | AsyncIterable<Uint8Array>,
  limits: ShortenLimits = {},
): Promise<Shortened | undefined> {
  return shortenIfLarge(chunks, { findPassage, ...limits });
}

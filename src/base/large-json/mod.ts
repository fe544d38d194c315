/** Reading JSON of any size in bounded memory, by shortening it before it is parsed. */

export { type ShortenLimits, shortenIfLarge } from "./shorten-if-large.ts";
export { JsonShortener, type Shortened, type ShortenOptions } from "./shortener.ts";
export { explainTooManyValues } from "./too-many-values.ts";

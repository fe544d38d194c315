/** A private key comes with line numbers, file names, escapes or a diff's signs between its lines. */
import type { Secret } from "../../base/redact/mod.ts";
import type { FoundValue } from "./found-value.ts";
import { isPlaceholder } from "./placeholders.ts";
import { withoutEscapes } from "./spelling.ts";

/** So much of a key tells it from any other, and is still there when its end was cut off. */
const START_LENGTH = 128;
const MIN_LENGTH = 56;
const WINDOW = 1500;
const MAX_GAP = 400;
const BEGIN = /BEGIN [A-Z\d ]{0,24}PRIVATE KEY/g;
const LINE = /(?<![A-Za-z\d+/=])[A-Za-z\d+/=]{40,}(?![\w+/=.:])/g;

/** Plus signs are dropped, since a diff puts one before each line. */
function readKey(text: string, start: number): FoundValue[] {
  const [spelling = ""] = text.slice(start, start + WINDOW).split(/-----? ?END/, 1);
  const lines = [...withoutEscapes(spelling.replace(/\\+[nrt]/g, "\n")).matchAll(LINE)];
  const value = lines
    .map(([line]) => line.replaceAll("+", ""))
    .join("")
    .slice(0, START_LENGTH);
  const isKey = value.length >= MIN_LENGTH && (lines[0]?.index ?? 0) < MAX_GAP && !isPlaceholder(value);
  return isKey ? [{ value, spelling, start, kind: "private-key", part: "main" }] : [];
}

/** `spans` are the redactor's, which also has the keys that lack a first marker. */
export function findPrivateKeys(text: string, spans: readonly Secret[]): FoundValue[] {
  const starts = Array.from(text.matchAll(BEGIN), (marker) => marker.index + marker[0].length);
  const unmarked = spans.filter(
    ({ kind, start }) => kind === "private-key" && !starts.some((at) => at <= start && start - at < 4 * WINDOW),
  );
  return [...starts, ...unmarked.map(({ start }) => start)].flatMap((start) => readKey(text, start));
}

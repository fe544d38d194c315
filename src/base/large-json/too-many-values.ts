const MAX_PARTS = 1_000_000;

/**
 * For a file that cannot be shortened: why its text may not be parsed, if it could have so many values that they would
 * take hundreds of megabytes. It counts inside strings too, so that it suits JSON Lines and JSON5.
 */
export function explainTooManyValues(text: string): string | undefined {
  const part = /[\n,[{]/g;
  for (let count = 1; part.test(text); count++) {
    if (count > MAX_PARTS) return "it has more than a million lines, commas and brackets";
  }
  return undefined;
}

import { lazy } from "../mod.ts";

const keyCharacters = lazy(() =>
  Uint8Array.from({ length: 128 }, (_, code) => Number(/[\w+/.~-]/.test(String.fromCharCode(code)))),
);

/**
 * Visits each run of at least `length` characters that a key can be made of. It looks that far ahead and reads
 * backwards, so it skips most of an ordinary text, where a regular expression would read each word once for each letter.
 */
export function visitLongRuns(text: string, length: number, visit: (start: number, end: number) => void): void {
  const table = keyCharacters();
  const isKeyCharacter = (at: number): boolean => {
    const code = text.charCodeAt(at);
    return code < 128 && table[code] === 1;
  };
  for (let start = 0; start + length <= text.length; ) {
    let at = start + length - 1;
    while (at >= start && isKeyCharacter(at)) at--;
    if (at < start) {
      at = start + length;
      while (at < text.length && isKeyCharacter(at)) at++;
      visit(start, at);
    }
    start = at + 1;
  }
}

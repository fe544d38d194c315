/**
 * Whether the text fits a pattern in which `*` is any run of characters and `?` any one.
 * It never backtracks further than the last star, so no pattern can take more than length × length steps.
 */
export function matchesGlob(pattern: string, text: string): boolean {
  let at = 0;
  let star = -1;
  let resume = 0;
  for (let index = 0; index < text.length; ) {
    const wanted = pattern[at];
    if (wanted === "*") {
      star = at++;
      resume = index;
    } else if (wanted === "?" || wanted === text[index]) {
      at++;
      index++;
    } else if (star >= 0) {
      at = star + 1;
      index = ++resume;
    } else {
      return false;
    }
  }
  while (pattern[at] === "*") at++;
  return at === pattern.length;
}

export function isGlob(text: string): boolean {
  return /[*?[]/.test(text);
}

/**
 * Returns a test of whether a shell would expand the pattern to a file name. A bracket counts as any one character. The
 * pattern may be long, so it is prepared once, not for each name.
 */
export function globMatcher(pattern: string): (name: string) => boolean {
  const plain = pattern.replace(/\[[^\]]{1,64}\]/g, "?").replace(/\*+/g, "*");
  return (name) => (pattern.startsWith(".") || !name.startsWith(".")) && matchesGlob(plain, name);
}

/** ` Did you mean X?` for the candidate that `typed` is most likely a typo of, or an empty string if none is close. */
export function didYouMean(typed: string, candidates: readonly string[]): string {
  const lower = typed.toLowerCase();
  const [best] = candidates
    .map((word) => {
      const isStart = lower.length > 2 && word.toLowerCase().startsWith(lower);
      return { word, distance: isStart ? 1 : editDistance(lower.slice(0, 100), word.toLowerCase()) };
    })
    .filter(({ word, distance }) => distance <= Math.max(2, word.length / 3))
    .sort((a, b) => a.distance - b.distance);
  return best ? ` Did you mean ${best.word}?` : "";
}

function editDistance(a: string, b: string): number {
  let row = Array.from({ length: b.length + 1 }, (_, index) => index);
  for (let i = 0; i < a.length; i++) {
    const next = [i + 1];
    for (let j = 0; j < b.length; j++) {
      const replace = (row[j] ?? 0) + (a[i] === b[j] ? 0 : 1);
      next.push(Math.min(replace, (row[j + 1] ?? 0) + 1, (next[j] ?? 0) + 1));
    }
    row = next;
  }
  return row[b.length] ?? 0;
}

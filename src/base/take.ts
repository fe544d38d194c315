/**
 * The first `count` items that pass a test, reading no further. The guard also runs on Node 20, whose iterators have no
 * `filter` or `take`.
 */
export function take<T>(items: Iterable<T>, count: number, passes: (item: T) => boolean = () => true): T[] {
  const taken: T[] = [];
  if (count <= 0) return taken;
  for (const item of items) if (passes(item) && taken.push(item) >= count) break;
  return taken;
}

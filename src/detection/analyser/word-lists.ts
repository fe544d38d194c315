const sets = new Map<string, ReadonlySet<string>>();

/**
 * The words of a list that is written as one string, which keeps the tables readable. Results are cached for ever, so
 * pass only constants.
 */
export function wordSet(list: string): ReadonlySet<string> {
  let set = sets.get(list);
  if (!set) {
    set = new Set(list.split(/\s+/).filter(Boolean));
    sets.set(list, set);
  }
  return set;
}

/** Turns a table whose keys each list several names into a map with one entry for each name. */
export function indexByName<T>(table: Record<string, T>): Map<string, T> {
  return new Map(
    Object.entries(table).flatMap(([names, value]) => [...wordSet(names)].map((name): [string, T] => [name, value])),
  );
}

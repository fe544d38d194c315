const sets = new Map<string, ReadonlySet<string>>();

/**
 * The words of a list that is written as one string, which keeps the tables readable. Results are cached for ever, so
 * pass only constants.
 */
export function wordSet(list: string): ReadonlySet<string> {
  let set = sets.get(list);
  if (!set) {
    set = new Set(list.match(/\S+/g));
    sets.set(list, set);
  }
  return set;
}

/** An index costs about as much to build as this many searches of its table. The guard's hook seldom needs more. */
const SEARCHES_BEFORE_INDEXING = 64;

/** Looks values up by name, in rows that each list several names. */
export class NameIndex<T> {
  readonly #rows: readonly (readonly [names: string, value: T])[];
  #byName: Map<string, T[]> | undefined;
  readonly #found = new Map<string, T[] | undefined>();

  constructor(rows: readonly (readonly [names: string, value: T])[]) {
    this.#rows = rows;
  }

  /** The values of the rows that list this name, in order. Undefined if none does. */
  all(name: string): readonly T[] | undefined {
    if (this.#byName || this.#found.size >= SEARCHES_BEFORE_INDEXING) return this.#index().get(name);
    if (!this.#found.has(name)) this.#found.set(name, this.#search(name));
    return this.#found.get(name);
  }

  /** The value of the last row that lists this name. */
  get(name: string): T | undefined {
    const values = this.all(name);
    return values?.[values.length - 1];
  }

  has(name: string): boolean {
    return this.all(name) !== undefined;
  }

  keys(): MapIterator<string> {
    return this.#index().keys();
  }

  #search(name: string): T[] | undefined {
    const rows = this.#rows.filter((row) => row[0].includes(name) && wordSet(row[0]).has(name));
    return rows.length > 0 ? rows.map((row) => row[1]) : undefined;
  }

  #index(): Map<string, T[]> {
    if (this.#byName) return this.#byName;
    const byName = new Map<string, T[]>();
    for (const [names, value] of this.#rows) {
      for (const name of wordSet(names)) byName.set(name, [...(byName.get(name) ?? []), value]);
    }
    this.#byName = byName;
    return byName;
  }
}

/** For a table whose keys each list several names. */
export function indexByName<T>(table: Record<string, T>): NameIndex<T> {
  return new NameIndex(Object.entries(table));
}

import { type Placeholder, sql } from "drizzle-orm";

/** The values of a prepared insert, each filled in later by the parameter of its own name. */
export function placeholders<const Name extends string>(...names: Name[]): Record<Name, Placeholder> {
  const entries = names.map((name) => [name, sql.placeholder<string>(name)]);
  return Object.fromEntries(entries);
}

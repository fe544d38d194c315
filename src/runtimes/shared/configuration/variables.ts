import { type Fields, fieldsOf } from "../../../base/mod.ts";

/** The environment that a server's or a hook's entry sets. */
export function readVariables({ env, environment }: Fields): Record<string, string> | undefined {
  const set = Object.entries({ ...fieldsOf(env), ...fieldsOf(environment) }).filter(
    (entry): entry is [string, string] => typeof entry[1] === "string",
  );
  return set.length > 0 ? Object.fromEntries(set) : undefined;
}

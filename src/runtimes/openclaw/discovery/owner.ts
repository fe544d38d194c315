import { realPathOrResolved } from "../../shared/discovery/search.ts";
import { homeAround } from "../../shared/records/session-folders.ts";
import type { StateFolder } from "../state/folder.ts";
import { type Account, otherAccount, placesOf } from "./locations.ts";

/** The account that a state folder belongs to. Give its path as it was reached: a link may lead out of the home. */
export function findOwner(path: string, { env, home }: Account): Account {
  const ours = { env, home: realPathOrResolved(home) };
  const real = realPathOrResolved(path);
  if (placesOf(ours).some(({ folder }) => realPathOrResolved(folder) === real)) return ours;
  const around = realPathOrResolved(homeAround(path) ?? home);
  return around === ours.home ? ours : otherAccount(around);
}

/** Each folder once, by its real path. */
export function withOwners(paths: readonly string[], ours: Account): StateFolder[] {
  const reached = Map.groupBy(paths, (path) => realPathOrResolved(path));
  return [...reached].map(([path, [first = path]]) => ({ path, ...findOwner(first, ours) }));
}
